#pragma once

#include "results/families.hpp"
#include "util/coverage.hpp"
#include "workflow/bisect/prober.hpp"

namespace curepro {

struct BisectOptions {
  Range range;
  bool installed_only = false;
};

/// Finds where the prober's answer changes. Installed toolkits and records come first; a release
/// is downloaded only where the search asks for it.
Bisection bisect(Context& context, Prober& prober, const BisectOptions& options);
/// Gives each transition where the bug of `owner` goes the relatives that stay.
void find_relatives(Bisection& result, const Case& owner, const Families& families);
/// A release is left out if it was tried and told nothing, or if it cannot be had and lies beyond
/// the judged ones, which all agree. What the search or the user did not ask for is accepted.
Coverage coverage_of(const Bisection& result);
/// The toolkit of a judged stop, installed if need be. Throws Error.
ToolkitPtr toolkit_of(Context& context, const Stop& stop, const BisectOptions& options);

}  // namespace curepro
