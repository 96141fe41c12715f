#pragma once

#include <optional>

#include "model/diagnostic.hpp"

namespace curepro {

enum class MessageKind {
  warning,
  error,
  death,  ///< a shell's word for a program that a signal ended, such as "Killed"
  ending  ///< says that something failed and not why, as make's last line does
};

/// Where one message is in a text: its line, and the notes and source code that go with it.
struct PrintedMessage {
  size_t start = 0;
  size_t end = 0;
  MessageKind kind = MessageKind::error;
  std::optional<size_t> cause;  ///< the index of the earlier error that it follows from
};

using PrintedMessages = std::vector<PrintedMessage>;

/// The messages of a plain_text, in order. A message of CMake that quotes a compiler's errors
/// gives way to those.
PrintedMessages messages_in(std::string_view text);

/// What one of them says. Its `cause` is left empty.
Diagnostic diagnostic_of(std::string_view text, const PrintedMessage& message);

/// Whether a line of the text is source code that a compiler quotes.
bool is_quoted_source(std::string_view text, std::string_view line);

}  // namespace curepro
