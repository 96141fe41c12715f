#pragma once

#include "compiler/compile_commands.hpp"
#include "results/families.hpp"
#include "util/coverage.hpp"
#include "workflow/engine/cell_request.hpp"
#include "workflow/project/outcome.hpp"

namespace curepro {

enum class Compare { messages, resources_too };

/// Compiles each entry that uses CUDA with both toolkits of `axes`, and writes nothing to the
/// user's tree. The subjects of `axes` are the cases that messages are matched with. The outcomes
/// are in the entries' order.
std::vector<FileOutcome> compare_entries(Context& context,
                                         const std::vector<DatabaseEntry>& entries,
                                         const Axes& axes, Compare compared);

/// A file that fails before the upgrade and builds after it passes.
Coverage coverage_of(const ProjectChanges& changes);

/// Gives each known failure that goes the relatives that the new toolkit still has.
void find_relatives(ProjectChanges& changes, const Families& families, const CudaVersion& after);

}  // namespace curepro
