#pragma once

#include "model/part.hpp"
#include "toolchain/registry.hpp"
#include "toolchain/releases.hpp"
#include "toolchain/toolkits.hpp"

namespace curepro {

/// The compilers that `place` stands for: itself, or each ptxas in a folder or its bin folder.
/// None where it leads to an nvcc, and so to a whole toolkit.
Paths lone_parts_at(const fs::path& place);

/// Lists a ptxas, an NVRTC or an nvJitLink, unless the same one is listed already, and returns the
/// one that is listed. Throws Error if it does not work.
ToolkitPtr add_lone_part(const fs::path& file, const std::vector<ListedUse>& uses = {});
/// Forgets who uses what in an environment, and those of its parts that have gone.
void forget_environment(const fs::path& environment);

/// The part of an entry. It is damaged if it has gone, or is now of another release.
Toolkit listed_part(const RegistryEntry& entry);
/// Every part that is listed alone, oldest first.
Toolkits load_parts();
/// Throws Error.
ToolkitPtr load_part(const std::string& name);
/// The one among `parts` that a release has, if it works; else null.
ToolkitPtr part_of_release(const Toolkits& parts, const Release& release, const std::string& part);

/// "a ptxas", "an NVRTC".
std::string one_part(const std::string& part);

}  // namespace curepro
