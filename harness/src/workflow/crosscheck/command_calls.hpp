#pragma once

#include <optional>

#include "model/version.hpp"
#include "util/files.hpp"

namespace curepro {

/// A call of ptxas on one file of PTX.
struct PtxasCall {
  fs::path input;
  std::string text;  ///< of that file
  fs::path output;   ///< empty if the call names none
  Strings flags;     ///< all else

  /// As sm_90; empty if it makes no machine code.
  std::string arch() const;
  bool optimises() const;
};

/// Nothing for any other call, such as --version. The words have no program's name.
std::optional<PtxasCall> read_ptxas_call(const Strings& words);
/// Those that the ptxas inside NVRTC gets for these options of NVRTC's.
Strings ptxas_flags_for_nvrtc(const Strings& options);

/// The source that the nvcc above this process has made that PTX of. Empty if there is no nvcc.
fs::path source_of_ptx(const fs::path& ptx);
/// The name of its first kernel, or else of its first function; empty if it has no code.
std::string first_function_in(std::string_view ptx);
/// The release of NVRTC or nvcc that its first lines name; 0.0 if they name none.
Version release_that_made(std::string_view ptx);

}  // namespace curepro
