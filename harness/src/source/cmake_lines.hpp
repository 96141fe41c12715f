#pragma once

#include "source/tokens.hpp"

namespace curepro {

/// One line for each command of a CMake file. Its `directive` is the command's name in lower case,
/// with "elif" for elseif, and its `text` is its arguments, with the comments taken out. Throws
/// Error if a command is never closed.
SourceLines cmake_lines(std::string_view source);

/// An argument of a command, or a parenthesis among those.
struct CMakeWord {
  std::string text;  ///< without its quotes or brackets
  bool is_quoted = false;

  bool is(std::string_view keyword) const { return !is_quoted && text == keyword; }
};
using CMakeWords = std::vector<CMakeWord>;

CMakeWords cmake_words(std::string_view arguments);

}  // namespace curepro
