#pragma once

#include "model/case.hpp"
#include "workflow/guards/guard.hpp"

namespace curepro {

/// Finds and judges the version tests in the sources and CMake files at or below `paths`. A file
/// that cannot be read is one `unknown` guard. `known` are the cases that a comment may cite.
GuardReport find_guards(const Paths& paths, const Range& supported, const Subjects& known);

}  // namespace curepro
