#pragma once

#include "model/library.hpp"
#include "model/toolchain.hpp"

namespace curepro {

/// A folder of links with NVIDIA's usual layout (bin, include, lib64, nvvm), for tools that know no
/// other: CMake's FindCUDAToolkit, Makefiles and clang. It has the toolkit and its libraries.
///
/// For a library that it lacks, it has stand-ins that fail with `lack_marker`, since another CUDA's
/// files would otherwise be found in silence. It is made once, in `parent`, and keeps its path.
fs::path cuda_home(const Toolchain& toolchain, const CudaLibraries& libraries,
                   const fs::path& parent);

/// Below it, the headers again, for a compiler's default path. If `include` itself were on that
/// path, gcc would ignore nvcc's -I of it, and search every -isystem first.
constexpr std::string_view default_path_headers = "include-by-default";

/// Whether there is less than `extent` of the named one.
bool lacks(const CudaLibraries& libraries, const std::string& name, Extent extent);

}  // namespace curepro
