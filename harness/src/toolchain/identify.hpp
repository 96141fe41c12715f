#pragma once

#include "model/toolchain.hpp"

namespace curepro {

/// The root of the toolkit behind `place`: a prefix, its bin folder, an nvcc, or a link or
/// wrapper script that leads to one. Nothing, if there is no nvcc.
std::optional<fs::path> toolkit_root(const fs::path& place);

/// Reads what the toolkit at `root` is; remembered until one of its parts changes. It has no name
/// yet. If a part is missing or cut short, only `root` and `damage` are set.
Toolkit identify_toolkit(const fs::path& root);

/// Reads what a lone ptxas is, and names it "ptxas-13.5.37". It neither reads nor writes the home.
/// If it is missing or no ptxas, only `root`, `parts` and `damage` are set.
Toolkit identify_ptxas(const fs::path& program);
/// The same for any of `lone_parts`, which may be remembered in the home. `file` is the program,
/// the library, or CCCL's include folder. CCCL does not tell its release, and so gets no name.
Toolkit identify_part(const std::string& part, const fs::path& file);

}  // namespace curepro
