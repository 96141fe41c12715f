#pragma once

#include <algorithm>
#include <array>

#include "model/toolchain.hpp"

namespace curepro {

/// The parts of a toolkit that can be listed with no toolkit around them, as `blame` names them.
inline constexpr std::array<std::string_view, 4> lone_parts{"ptxas", "nvrtc", "nvjitlink", "cccl"};

/// "ptxas" for the toolchain ptxas-12.8.93, also where a toolkit carries it; empty for a whole
/// toolkit, and for a mix of two.
inline std::string part_named_by(std::string_view toolchain) {
  const std::string_view prefix = toolchain.substr(0, toolchain.find('-'));
  const bool is_part = prefix != toolchain && std::ranges::count(lone_parts, prefix) > 0;
  return std::string(is_part ? prefix : "");
}

/// The one part that it consists of; empty for a toolkit.
inline std::string only_part_of(const Toolkit& toolkit) {
  return toolkit.parts.size() == 1 ? toolkit.parts.begin()->first : "";
}

/// As NVIDIA spells it.
inline std::string part_title(const std::string& part) {
  if (part == "nvrtc") return "NVRTC";
  if (part == "nvjitlink") return "nvJitLink";
  return part == "cccl" ? "CCCL" : part;
}

}  // namespace curepro
