#pragma once

#include "workflow/bisect/command_runs.hpp"
#include "workflow/engine/matrix.hpp"
#include "workflow/project/outcome.hpp"

namespace curepro {

/// Runs the user's command with both toolkits of `axes`, as `bisect` would, and compares the logs.
FileOutcome compare_command(Context& context, UserCommand command, const Axes& axes);

}  // namespace curepro
