#pragma once

#include "model/case.hpp"
#include "workflow/guards/guard.hpp"
#include "workflow/guards/timeline.hpp"

namespace curepro {

/// Tells which case a comment cites, by its name or by a link to its report.
class Citations {
 public:
  /// `known` is not copied, and has to last.
  explicit Citations(const Subjects& known);

  /// Null if it cites none.
  const Subject* cited_in(std::string_view comments) const;

 private:
  std::vector<std::pair<Pattern, const Subject*>> patterns_;
};

/// Says how the releases in which a workaround is on compare with those that have the bug. `test`
/// is the version part of the guard.
void compare_with_case(const Expression& test, const Subject& row, const Range& supported,
                       Guard& guard);

}  // namespace curepro
