#pragma once

#include "suite/suite.hpp"

namespace curepro {

/// What --accept names: cases that are known to be there, and files that cannot be examined.
struct Acceptance {
  Strings rows;
  Paths paths;

  /// Whether the file is one of the paths, or lies below one.
  bool covers(const fs::path& file) const;
};

/// Throws Error for a name that is neither a file nor a case.
Acceptance acceptance_of(const Strings& names, const Subjects& known);

}  // namespace curepro
