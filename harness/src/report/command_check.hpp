#pragma once

#include "workflow/crosscheck/command_check.hpp"

namespace curepro {

/// What was compared, what differs, what carries that, and what was left out.
std::string command_check_text(const CommandCheck& check, const CommandComparison& result,
                               const Coverage& coverage);
/// One line for each difference.
std::string command_check_json(const CommandComparison& result);
/// Each difference, at the sources that carry it.
std::string command_check_sarif(const CommandComparison& result, const Coverage& coverage,
                                const Strings& accepted);

/// What the slices of a difference's sources add to it. `wrong` is what a SliceCheck returns.
std::string slices_conclusion(const CommandCheck& check, std::optional<size_t> wrong);

}  // namespace curepro
