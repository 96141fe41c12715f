#pragma once

#include <array>

#include "toolchain/releases.hpp"
#include "util/files.hpp"
#include "util/notify.hpp"

namespace curepro {

/// What `toolchains install` gets of a release that it cannot have whole.
inline constexpr std::array installed_parts{"ptxas", "nvrtc", "cccl"};

fs::path parts_folder();
/// Why NVIDIA's wheels cannot be asked for it; empty if they can.
std::string part_refusal(const Release& release, const std::string& part);
/// Downloads, checks and lists it, and returns its name. The caller holds the lock of installs.
std::string fetch_part(const Release& release, const std::string& part, const Notify& notify);

}  // namespace curepro
