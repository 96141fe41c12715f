#pragma once

#include "workflow/bisect/bisect.hpp"
#include "workflow/bisect/command_prober.hpp"

namespace curepro {

/// Has the prober judge by one test after another, of those that have both passed and failed and
/// are not `settled`. Tests that did alike in every run are asked about once.
void for_each_changing_test(CommandProber& prober, Strings settled,
                            const std::function<void(const std::string&)>& ask);

/// Bisects the command, and then each test that changes elsewhere than its exit status does.
/// `examine` gets each bisection while the prober still judges by its test.
std::vector<Bisection> bisect_by_tests(Context& context, CommandProber& prober,
                                       const BisectOptions& options,
                                       const std::function<void(Bisection&)>& examine);

}  // namespace curepro
