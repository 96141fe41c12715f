#pragma once

#include "util/text.hpp"

namespace curepro {

/// What a tool printed, as the tool meant it: without colours and links, carriage returns, a byte
/// order mark, what a CI job, Docker or Visual Studio puts around each line, and CMake's wrapping
/// of a message. Quotes become plain ones. Give it a whole output, since a wrap spans lines.
std::string plain_text(std::string_view printed);

/// With ' for each of the quotes that gcc prints in a UTF-8 locale.
std::string with_plain_quotes(std::string text);

/// The line that holds the position `at`, without its end.
std::string_view line_at(std::string_view text, size_t at);

/// Where a part of a text starts in it.
inline size_t offset_in(std::string_view text, std::string_view part) {
  return static_cast<size_t>(part.data() - text.data());
}

/// The number of blanks at the start of a line, which for a blank line is its length.
size_t indent_of(std::string_view line);

/// Whether the line opens one of CMake's messages, whose text follows in indented paragraphs.
bool opens_cmake_message(std::string_view line);

}  // namespace curepro
