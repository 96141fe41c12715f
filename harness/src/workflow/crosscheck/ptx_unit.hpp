#pragma once

#include "toolchain/toolkits.hpp"

namespace curepro {

/// A file that the user gave or that was found, or an entry of a compile database.
struct CheckedInput {
  std::string name;  ///< "lib.whl(lib.so)"
  fs::path on_disk;  ///< "lib.whl"
  fs::path source;   ///< of an entry
  Strings problems;  ///< why some or all of it is not judged
  bool accepted = false;
  size_t instructions_checked = 0;
};

/// The PTX of one source, and how it is assembled.
struct PtxUnit {
  size_t input = 0;
  fs::path file;
  ToolkitPtr toolkit;
  std::string arch;
  Strings flags;  ///< ptxas's, as far as they bear on the code
};

struct PtxInputs {
  std::vector<CheckedInput> inputs;
  std::vector<PtxUnit> units;
};

/// Those of ptxas's options that shape the code of a kernel which is built and loaded by itself.
/// Throws Error if some are in a file.
Strings flags_for_slices(const Strings& ptxas_options);

}  // namespace curepro
