#pragma once

#include "judge/known_cases.hpp"
#include "toolchain/toolkits.hpp"
#include "workflow/project/outcome.hpp"

namespace curepro {

/// What one entry or one command did with one of the two toolkits.
struct BuildSide {
  BuildState state = BuildState::unjudged;
  std::string reason;  ///< why it is unjudged
  Diagnostics errors;
  Diagnostics warnings;
  std::string missing_header;
  UserBuild build;
  std::optional<Figures> figures;
};

/// Holds the two sides against each other, and names the `known` cases that their messages show.
FileOutcome outcome_of(const std::string& file, BuildSide from, BuildSide to,
                       const Subjects& known);

/// The command that finds the release in which `command` starts to print what `pattern` finds.
std::string bisect_command(const Toolkits& ends, const std::string& pattern, const Strings& options,
                           const Strings& command);

/// The files' errors, new warnings and reasons by cause, the worst first.
std::vector<FailureGroup> group_by_cause(const std::vector<FileOutcome>& files);

}  // namespace curepro
