#pragma once

#include "workflow/crosscheck/assemblers.hpp"
#include "workflow/crosscheck/command_ptx.hpp"
#include "workflow/crosscheck/ptx_unit.hpp"
#include "workflow/engine/context.hpp"

namespace curepro {

/// Finds or makes the PTX of all that is at `paths`, and keeps it in `folder`. What cannot be
/// checked becomes a problem of its input. Throws Error only for a path that is not there.
PtxInputs gather_ptx(Context& context, const Strings& paths, const Assemblers& assemblers,
                     const fs::path& folder);

/// The same for what a user's command has had assembled. NVRTC has its ptxas inside, so the ptxas
/// of its release stands in for that.
PtxInputs inputs_assembled(const std::vector<AssembledPtx>& assembled,
                           const Assemblers& assemblers);

}  // namespace curepro
