#pragma once

#include "compiler/compile_commands.hpp"
#include "workflow/project/outcome.hpp"
#include "workflow/remote/slurm.hpp"

namespace curepro {

/// Has a Slurm job array compile the entries, and waits. The `selection` of `options` is the
/// arguments with which `upgrade` chooses the same entries. Those of a lost task are unjudged; the
/// same call then compiles only what the cache lacks.
std::vector<FileOutcome> compare_entries_on_slurm(const Notify& notify,
                                                  const std::vector<DatabaseEntry>& entries,
                                                  const SlurmOptions& options);

/// How a task hands its outcomes back.
void write_outcomes(const fs::path& file, const std::vector<FileOutcome>& outcomes);

}  // namespace curepro
