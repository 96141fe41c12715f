#pragma once

#include "model/version.hpp"
#include "toolchain/python_environment.hpp"

namespace curepro {

/// That a package compiles with a ptxas, an NVRTC or an nvJitLink.
struct CompilerUse {
  std::string package;  ///< "torch 2.11.0"
  std::string purpose;  ///< "torch.compile"; empty if it is for all that the package compiles
  std::string setting;  ///< that gives it another, "TRITON_PTXAS_PATH=FILE"; empty if not known

  /// "torch 2.11.0 (torch.compile)".
  std::string user() const { return purpose.empty() ? package : package + " (" + purpose + ")"; }
  bool operator==(const CompilerUse&) const = default;
};

struct PythonCompiler {
  std::string part;  ///< "ptxas", "nvrtc" or "nvjitlink"
  fs::path file;     ///< with links resolved
  Version build;
  std::string problem;     ///< why its build cannot be told; empty if it can
  std::string shipped_by;  ///< a package; empty if none owns up to it
  std::vector<CompilerUse> uses;
};

struct PythonCompilers {
  std::vector<PythonCompiler> found;
  /// What may hide one more: a folder that cannot be read, or a package that takes its compiler
  /// from outside the environment.
  struct Gap {
    std::string name;
    std::string reason;
  };
  std::vector<Gap> gaps;
};

/// Reads files, and runs and loads none. Who uses which is by each package's default rule of
/// search, whatever variables are set.
PythonCompilers compilers_in(const PythonEnvironment& environment);

}  // namespace curepro
