#pragma once

#include "compiler/tool_call.hpp"
#include "model/version.hpp"

namespace curepro {

/// Tells each entry's toolkit without running anything: from what CMake noted beside the database,
/// from nvcc's own bytes, or from the names of folders.
class EntryToolkits {
 public:
  explicit EntryToolkits(fs::path folder) : folder_(std::move(folder)) {}

  std::optional<Version> of(const ToolCall& call);

 private:
  std::optional<Version> of_program(const ToolCall& call, const fs::path& program) const;

  fs::path folder_;
  std::map<fs::path, std::optional<Version>> by_program_;
};

}  // namespace curepro
