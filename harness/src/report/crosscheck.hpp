#pragma once

#include "workflow/crosscheck/crosscheck.hpp"

namespace curepro {

std::string crosscheck_text(const CrosscheckReport& report);
std::string crosscheck_json(const CrosscheckReport& report);
std::string crosscheck_sarif(const CrosscheckReport& report);
/// The inputs that are not judged in full, grouped by the reason.
std::string crosscheck_gaps(const std::vector<CheckedInput>& inputs);
/// What was checked, what was not, and what that shows.
std::string crosscheck_summary(const CrosscheckReport& report);

/// A slice with the inputs and true result of one thread in each round, for tests that compute the
/// same.
Json slice_json(const std::string& function, const Slice& slice);

}  // namespace curepro
