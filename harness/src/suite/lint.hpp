#pragma once

#include "model/case.hpp"
#include "model/diagnostic.hpp"

namespace curepro {

struct Remark {
  Severity severity;
  int line;
  std::string text;
};

/// The mistakes of a case that reads, as far as they show without compiling.
std::vector<Remark> lint_case(const Case& owner);

/// A warning if the case is alone in its family, and one of the `known` has a name much like it.
std::vector<Remark> lint_family(const Case& owner, const Subjects& known);

/// One sentence for each path that ties the case to this machine.
Strings outside_references(const Case& owner);

}  // namespace curepro
