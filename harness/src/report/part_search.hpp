#pragma once

#include "util/json.hpp"
#include "workflow/bisect/part_search.hpp"

namespace curepro {

/// A section of a bisection's report for each search.
std::string parts_markdown(const PartSearches& searches);
/// The changes that parts were seen to make within a transition between whole toolkits.
Json parts_json(const PartSearches& searches, const Transition& whole);
/// Lines to go after a bisection's summary.
std::string parts_summary(const PartSearches& searches);

}  // namespace curepro
