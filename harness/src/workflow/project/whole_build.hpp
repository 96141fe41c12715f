#pragma once

#include "model/project.hpp"
#include "workflow/bisect/command_runs.hpp"
#include "workflow/engine/matrix.hpp"

namespace curepro {

/// Runs the user's command with both toolkits of `axes`, as `bisect` would, and compares the logs.
FileOutcome compare_command(Context& context, UserCommand command, const Axes& axes);

}  // namespace curepro
