#pragma once

#include "workflow/bisect/bisect.hpp"
#include "workflow/bisect/command_prober.hpp"

namespace curepro {

/// Looks for the fewest sources that make the command fail when they alone are compiled with the
/// bad side of the transition. Fills in the transition, and its blame if that is needed.
void find_culprits(Context& context, CommandProber& prober, const History& history,
                   Transition& transition, const BisectOptions& options);

}  // namespace curepro
