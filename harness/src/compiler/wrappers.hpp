#pragma once

#include "compiler/tool_call.hpp"

namespace curepro {

/// Sees through the compiler wrappers of a build by asking them, each once. All throw Error.
class Wrappers {
 public:
  /// What really runs. An MPI wrapper becomes the compiler that it starts. A host compiler that is
  /// given nvcc's flags becomes the nvcc_wrapper of the Kokkos that it includes, since Kokkos's
  /// launcher makes it so and shows in no compile database.
  ToolCall resolve(ToolCall call);

  /// The host compiler that a call of nvcc_wrapper takes if no -ccbin names one.
  std::string default_host(const ToolCall& wrapper);

  /// The nvcc call that a call of nvcc_wrapper makes.
  ToolCall nvcc_call(const ToolCall& wrapper);

 private:
  /// The last line that it prints.
  std::string ask(const ToolCall& call, const Strings& arguments);

  std::map<std::string, std::string> answers_;
};

bool names_c_compiler(const fs::path& program);

/// The path of the C++ compiler that goes with a value of -ccbin, which may be a folder or a C
/// compiler. A bare name stays one.
std::string host_named_by(const std::string& ccbin, const fs::path& folder);

}  // namespace curepro
