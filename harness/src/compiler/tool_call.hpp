#pragma once

#include "compiler/options.hpp"
#include "util/lists.hpp"
#include "util/os/environment.hpp"

namespace curepro {

/// One program that a line of a build starts, with what stood before it taken off.
struct ToolCall {
  fs::path folder;
  Environment variables;
  std::string program;
  Strings arguments;
  std::string host;  ///< the compiler that Kokkos's launcher hands to nvcc_wrapper

  std::string name() const { return fs::path(program).filename(); }
  bool is_nvcc() const;
  bool is_nvcc_wrapper() const { return name().starts_with("nvcc_wrapper"); }
  /// nvcc_wrapper then only runs the host compiler.
  bool is_host_only() const { return is_nvcc_wrapper() && has(arguments, "--host-only"); }
  /// Whether it is a compiler of the HPC SDK that is asked for GPU code.
  bool has_own_cuda() const;
  /// Whose options it takes. A host compiler that gets nvcc's flags from Kokkos takes nvcc's:
  /// Kokkos's launcher hands it to nvcc_wrapper, and shows in no compile database.
  Reader reader() const;
  /// As the build would find it; nothing if it is not on this machine.
  std::optional<fs::path> path() const;
};

/// The calls in a line. It follows `cd`, `&&`, assignments, `env`, ccache and the like, and
/// Kokkos's launcher. What an output is piped or redirected to is left out. Starts no process.
std::vector<ToolCall> tool_calls_in(const Strings& words, fs::path folder);

}  // namespace curepro
