#pragma once

#include "results/families.hpp"
#include "util/coverage.hpp"
#include "workflow/upgrade/row_evidence.hpp"

namespace curepro {

enum class MissingToolkit { predict, install };

/// One end of an upgrade: the newest installed toolkit that `text` fits or, if there is none, the
/// newest such release. That has no folder, unless it is installed. Throws Error.
ToolkitPtr upgrade_end(const std::string& text, MissingToolkit missing, LocalMachine& machine);

/// Compares the two toolkits of `axes` on each of its cells. The worst impact comes first.
/// `accepted` names the rows whose failure the user knows of. The relatives in `families` need
/// not be among the rows of `axes`.
BugChanges compare_toolkits(Context& context, const Axes& axes, UpgradeRecords records,
                            const Strings& accepted = {}, const Families& families = {});

Coverage upgrade_coverage(const BugChanges& changes);

}  // namespace curepro
