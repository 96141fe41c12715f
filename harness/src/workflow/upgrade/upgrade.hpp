#pragma once

#include "workflow/engine/matrix.hpp"
#include "workflow/upgrade/bug_change.hpp"

namespace curepro {

enum class MissingToolkit { predict, install };

/// One end of an upgrade: the newest installed toolkit that `text` fits or, if there is none, the
/// newest such release. That has no folder, unless it is installed. Throws Error.
ToolkitPtr upgrade_end(const std::string& text, MissingToolkit missing, LocalMachine& machine);

/// Compares the two toolkits of `axes`, by `records` where there are any and else by the ranges.
/// Nothing older counts for a cell that is `unsettled`: just tried, and broken or inconclusive.
std::vector<BugChange> compare_toolkits(Context& context, const Axes& axes, Records records,
                                        const Records& unsettled);

/// A bug that is there afterwards and not known to be there before counts as new.
Shift shift_between(Finding before, Finding after);

}  // namespace curepro
