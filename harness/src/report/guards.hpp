#pragma once

#include "workflow/guards/guard.hpp"

namespace curepro {

/// Those that need attention, by status; with `all`, the live ones too.
std::string guards_text(const GuardReport& report, bool all);
std::string guards_count(const GuardReport& report);
/// One line for each.
std::string guards_json(const GuardReport& report);
std::string guards_sarif(const GuardReport& report);

}  // namespace curepro
