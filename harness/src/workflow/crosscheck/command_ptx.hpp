#pragma once

#include <functional>
#include <optional>

#include "model/version.hpp"
#include "util/files.hpp"

namespace curepro {

/// PTX that the command had assembled, as it was assembled.
struct AssembledPtx {
  std::string name;  ///< the source or JIT kernel, for the user
  fs::path file;
  fs::path ptxas;  ///< empty if NVRTC assembled it
  Version release;
  Strings flags;  ///< ptxas's, with the architecture, without input and output
};

/// Slices it, prints the findings, and returns how many there are; nothing if it could not tell.
using SliceCheck = std::function<std::optional<size_t>(const std::vector<AssembledPtx>&)>;

}  // namespace curepro
