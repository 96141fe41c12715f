#pragma once

#include "util/json.hpp"
#include "workflow/hunt/hunt_report.hpp"

namespace curepro {

Json hunt_finding_json(const HuntFinding& finding);
/// `program` is how to start curepro.
std::string hunt_finding_text(const HuntFinding& finding, const std::string& program);
/// What was tried, what came of it, and what that does not show.
std::string hunt_summary(const HuntReport& report, const std::string& program);

}  // namespace curepro
