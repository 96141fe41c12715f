#pragma once

#include "model/case.hpp"
#include "workflow/guards/guard.hpp"

namespace curepro {

/// Finds and judges the version tests in the sources and CMake files at or below `paths`. `known`
/// are the cases that a comment may cite. Throws Error if a path is not there, or no known release
/// is `supported`.
GuardReport find_guards(const Paths& paths, const Range& supported, const Subjects& known);

/// Marks the guards at these places, each FILE:LINE, a file or a folder. Throws Error.
void accept_guards(const Strings& places, GuardReport& report);

}  // namespace curepro
