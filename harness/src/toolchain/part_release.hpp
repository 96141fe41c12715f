#pragma once

#include "toolchain/releases.hpp"

namespace curepro {

/// The version of the package that has this part in a release; nothing if the release has none.
std::optional<std::string> package_version_in(const Release& release, const std::string& part);
/// The number that the part goes by in its name. A library's need not be that of nvcc.
std::optional<Version> part_build_in(const Release& release, const std::string& part);
/// The releases that a build of a part belongs to, with the nvcc of the first.
CudaVersion place_part(const std::string& part, const Version& build);
/// The newest version of PTX that a ptxas takes, as `.version` spells it.
std::string newest_ptx_of(const Version& ptxas);

}  // namespace curepro
