#pragma once

#include "util/coverage.hpp"
#include "workflow/upgrade/bug_change.hpp"

namespace curepro {

std::string upgrade_text(const BugChanges& changes, const Coverage& coverage);

/// One line of JSON for each bug.
std::string upgrade_json(const BugChanges& changes);

}  // namespace curepro
