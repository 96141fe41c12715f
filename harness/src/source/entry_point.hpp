#pragma once

#include "source/branches.hpp"

namespace curepro {

/// Whether the program's `main` is defined in a branch that may be `taken`.
bool defines_main(const SourceLines& lines, const Branches& branches,
                  const std::vector<Truth>& taken);

/// SourceReader::has_main, for a source that nvcc gets with these flags in the working folder.
bool has_main_under(const Strings& flags, const fs::path& source);
/// The same where the flags are not known.
bool has_main(const fs::path& source);

}  // namespace curepro
