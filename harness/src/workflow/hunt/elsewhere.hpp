#pragma once

#include "results/output_file.hpp"
#include "workflow/engine/context.hpp"
#include "workflow/hunt/hunt.hpp"
#include "workflow/remote/slurm.hpp"

namespace curepro {

// Hunting on other machines: through a pack, and through Slurm.

/// Builds the kernels, and writes them into a file that runs by itself. It takes each ptxas along,
/// with which a wrong kernel is shrunk there. The report is that of the builds.
HuntReport write_hunt_pack(Context& context, Bench& bench, const HuntScope& scope,
                           const Examiner::Setting& setting, const OutputFile& file);

/// Throws Error if it is no such pack, or was made by a curepro whose kernels are others.
HuntReport run_hunt_pack(Context& context, Bench& bench, const fs::path& file, double timeout);

/// One shard for each task. `arguments` are those of every task's `hunt`.
HuntReport hunt_on_slurm(const Notify& notify, const Strings& arguments,
                         const SlurmOptions& options, bool needs_gpu);

/// How a task hands its report over.
void write_hunt_report(const fs::path& file, const HuntReport& report);

}  // namespace curepro
