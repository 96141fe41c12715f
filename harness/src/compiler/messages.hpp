#pragma once

#include <optional>

#include "model/diagnostic.hpp"

namespace curepro {

/// The error or warning that a line of nvcc, its tools, a host compiler, a linker or CMake reports.
/// Nothing for any other line, nor for one that only says that an earlier error ended the work.
std::optional<Diagnostic> diagnostic_in(std::string_view line);

/// Whether the line is a tool's "error" that only says that an earlier one ended the work.
bool only_reports_failure(std::string_view line);

/// Each distinct one of a whole output, in order, with its cause. The output may be as printed.
Diagnostics diagnostics_in(std::string_view output, Severity severity);

/// Adds it unless the list has the same message at the same place.
void add_distinct(Diagnostics& list, Diagnostic diagnostic);

/// Whether one of the list has the same message, wherever that points.
bool has_cause(const Diagnostics& list, const Diagnostic& diagnostic);

/// The commonest errors of gcc, clang, MSVC and their linkers as nvcc would word them: a missing
/// header, name, member or symbol. Empty for any other message.
std::string in_nvccs_words(std::string_view message);

/// What names a kind of warning, "#20280-D" or "-Wunused"; empty if the message has no such thing.
std::string warning_id(const std::string& message);

/// A pattern for the line of plain_text that this message came from.
std::string pattern_for(const Diagnostic& diagnostic);

/// The number of the architecture that a message says the toolkit lacks; 0 if it says no such
/// thing.
int refused_arch(const std::string& message);

}  // namespace curepro
