#pragma once

#include "model/case.hpp"
#include "source/expression.hpp"
#include "workflow/guards/guard.hpp"

namespace curepro {

/// A condition that has to be true, or false, for a line to be reached.
struct Enclosing {
  Expression condition;
  bool holds = true;
};

/// Fills in the statuses, the range and the detail. `supported` is what the project builds with.
void judge_guard(const Expression& condition, const std::vector<Enclosing>& around,
                 const Range& supported, Guard& guard);

/// Says how the releases in which a workaround is on compare with those that have the bug.
void compare_with_case(const Expression& condition, const Subject& row, const Range& supported,
                       Guard& guard);

}  // namespace curepro
