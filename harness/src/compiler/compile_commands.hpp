#pragma once

#include "compiler/tool_call.hpp"

namespace curepro {

/// One entry of a compile_commands.json.
struct DatabaseEntry {
  fs::path folder;
  fs::path source;
  Strings words;
  std::string problem;  ///< why it cannot be read; `call` then throws this

  /// The call that compiles the source, with its options files read in. Throws Error.
  ToolCall call() const;
  /// The word of that call that names the source; empty if there is none.
  std::string source_in(const ToolCall& found) const;
};

/// Relative folders start at `folder`. Throws Error unless it is a JSON list.
std::vector<DatabaseEntry> read_compile_commands(std::string_view text, const fs::path& folder);

/// `file` may be the folder that has it. Throws Error, also if any entry has a `problem`.
std::vector<DatabaseEntry> read_compile_commands(const fs::path& file);

}  // namespace curepro
