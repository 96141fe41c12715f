#pragma once

#include "source/branches.hpp"

namespace curepro {

/// Whether the program's `main` is defined in a branch that may be `taken`.
bool defines_main(const SourceLines& lines, const Branches& branches,
                  const std::vector<Truth>& taken);

/// SourceReader::has_main, for a source that is compiled with no flags.
bool has_main(const fs::path& source);

}  // namespace curepro
