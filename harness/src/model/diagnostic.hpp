#pragma once

#include "util/text.hpp"

namespace curepro {

enum class Severity { warning, error };

/// One error or warning of a build.
struct Diagnostic {
  Severity severity = Severity::error;
  std::string file;  ///< empty if the tool names none
  int line = 0;
  std::string message;  ///< "error: ...", with no temporary name in it
  Strings cases;        ///< the known ones that are seen in it
  Strings possible_cases;
  std::string bisect_command;
  std::string cause;  ///< the message of the error that it follows from; empty if it has its own

  std::string place() const { return line > 0 ? file + ":" + std::to_string(line) : file; }
  std::string text() const { return file.empty() ? message : place() + ": " + message; }
};

using Diagnostics = std::vector<Diagnostic>;

}  // namespace curepro
