#pragma once

#include "workflow/guards/guard.hpp"
#include "workflow/guards/mistakes.hpp"

namespace curepro {

/// Where a line may be reached, as far as the version tests around it tell.
struct Reach {
  Moments by_nvcc = Moments(timeline().size(), true);
  Moments by_others = by_nvcc;  ///< by a compiler that uses that toolkit's headers

  /// What is left of it where the condition is true, and where it is false.
  std::pair<Reach, Reach> split_by(const Expression& condition) const;
};

/// What is left of its &&, || and ! without the operands that test no version. It has to use one.
Expression version_part(const Expression& condition);

/// Fills in the statuses, the range and the detail. A guard is dead only if that is certain.
void judge_guard(const Expression& condition, const Reach& reach, const Moments& supported,
                 Notation notation, Guard& guard);

}  // namespace curepro
