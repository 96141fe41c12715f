#pragma once

#include "toolchain/registry.hpp"
#include "toolchain/toolkits.hpp"

namespace curepro {

/// The ptxas programs that `place` stands for: itself, or those in a folder or its bin folder.
/// None where it leads to an nvcc, and so to a whole toolkit.
Paths lone_ptxas_at(const fs::path& place);
/// Lists `program`, unless the same one is listed already, and returns the one that is listed.
/// Throws Error if it is no working ptxas.
ToolkitPtr add_lone_ptxas(const fs::path& program);
/// The ptxas of an entry. It is damaged if it has gone, or is now of another release.
Toolkit listed_ptxas(const RegistryEntry& entry);

/// Whether the name is of the kind that a lone ptxas gets, and no toolkit.
inline bool names_lone_ptxas(const std::string& name) { return name.starts_with("ptxas-"); }

}  // namespace curepro
