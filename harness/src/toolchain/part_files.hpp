#pragma once

#include "model/version.hpp"
#include "util/files.hpp"

namespace curepro {

/// "ptxas", "nvrtc" or "nvjitlink", by the file's name; empty for any other file, and for a stub.
std::string compiler_called(const fs::path& file);

/// Where a header or folder of CCCL is in an include folder. CUDA 13 moved most into `cccl`.
inline fs::path cccl_header(const fs::path& include, const std::string& name) {
  return fs::exists(include / "cccl" / name) ? include / "cccl" / name : include / name;
}

/// The build that one of CUDA's programs or compiler libraries names in its own bytes. It is
/// neither run nor loaded. Throws Error.
Version build_written_in(const fs::path& file);

}  // namespace curepro
