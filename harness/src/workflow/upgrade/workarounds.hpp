#pragma once

#include "workflow/engine/cell_request.hpp"
#include "workflow/upgrade/bug_change.hpp"

namespace curepro {

/// Those that are evidence about this toolkit. Another of the same nvcc build counts only where the
/// one that is installed has no record.
Records records_of_toolkit(const Toolkit& toolkit, Records records);

/// For each bug that goes, says which workarounds can be dropped, or why none can. `changes` has
/// one entry for each of `cells`, and `measurements` has every setup of each row, by its name.
void judge_workarounds(const Axes& axes, const CellRequests& cells,
                       const std::map<std::string, Records>& measurements,
                       std::vector<BugChange>& changes);

}  // namespace curepro
