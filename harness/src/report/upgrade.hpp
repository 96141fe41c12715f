#pragma once

#include "workflow/upgrade/bug_change.hpp"

namespace curepro {

std::string upgrade_text(const std::vector<BugChange>& changes);

/// One line of JSON for each bug.
std::string upgrade_json(const std::vector<BugChange>& changes);

}  // namespace curepro
