#pragma once

#include <set>

#include "compiler/nvcc_command.hpp"

namespace curepro {

/// What a compile with NVRTC takes beside its sources and options.
struct NvrtcNeeds {
  Strings instantiations;  ///< name expressions, such as "scale<float>"
  bool stops_at_ptx = false;
  bool cuda_headers = false;  ///< the sources include more than the user's own files
  Strings library_headers;    ///< one for each of CUDA's libraries that they include
};

/// Kernels with no host code, each of which NVRTC compiles with the same options.
struct NvrtcCall {
  NvccCommand command;  ///< has only sources, options, the architecture and notes
  NvrtcNeeds needs;
  std::set<fs::path> files;  ///< the sources, and the user's headers under any condition
};

/// `words` are NVRTC's options, and may name sources too. Relative paths start at `folder`. Throws
/// Error, also for a source that is Python.
NvrtcCall parse_nvrtc_call(const Strings& sources, const Strings& words,
                           const Strings& instantiations, const fs::path& folder);

}  // namespace curepro
