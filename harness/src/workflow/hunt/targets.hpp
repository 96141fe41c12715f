#pragma once

#include "workflow/engine/context.hpp"
#include "workflow/hunt/hunt.hpp"

namespace curepro {

enum class HuntPlace { on_gpu, builds_only };

/// It stores a 1.
Kernel trivial_kernel();

/// Why the target cannot be used; empty if it can. Chooses its host compiler.
std::string equip_target(Context& context, Bench& bench, HuntTarget& target);

/// Each toolkit for each architecture. With none named, that of each model of GPU here, or else
/// sm_90. What cannot be tried becomes a gap in `report`.
HuntTargets hunt_targets(Context& context, Bench& bench, const Toolkits& toolkits,
                         const Strings& archs, HuntPlace place, HuntReport& report);

}  // namespace curepro
