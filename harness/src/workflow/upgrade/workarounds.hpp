#pragma once

#include "workflow/upgrade/comparison.hpp"

namespace curepro {

/// Why the row may still need its workarounds, in some setup that the user has a record of or that
/// the case speaks of; empty if it is fixed in them all.
std::string unfixed_setup(const RowEvidence& evidence, const CellEnds& ends);

/// For each bug that goes, says which workarounds can be dropped, or why none can. `unfixed` has
/// what unfixed_setup said of each row, by its name.
void judge_workarounds(const CudaVersion& before, const std::map<std::string, std::string>& unfixed,
                       BugChanges& changes);

}  // namespace curepro
