#pragma once

#include "model/observation.hpp"

namespace curepro {

/// The line of an output that most likely says what went wrong.
std::string telling_line(const std::string& output, Phase phase = Phase::compile);

/// That line and the few after it; for a program, the last ones.
std::string excerpt_of(const StepResult& step);

/// The header that a compile could not find; empty if that is not why it failed.
std::string missing_header(const StepResult& failed);

/// The output without its warnings and remarks, and the source lines that they quote.
std::string without_warnings(const std::string& output);

/// Whether the output has an internal error or a failed assertion of a tool.
bool reports_own_fault(std::string_view output);

/// Whether a tool crashed or reported an error of its own, as no mistake in a source makes it do.
bool is_tool_failure(const StepResult& failed);

/// Why a build failed before the toolkit could show a bug: a flag that nvcc does not know, or a
/// missing file, header, library or main(). Empty if it did not.
std::string invocation_mistake(const StepResult& failed);

}  // namespace curepro
