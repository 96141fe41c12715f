#pragma once

#include "workflow/bisect/command_prober.hpp"
#include "workflow/project/outcome.hpp"

namespace curepro {

/// What an upgrade does to each test of a command that has run once with both `ends`. It runs the
/// command again until each change is sure. Nothing, unless a test fails and the tests tell all.
std::optional<SuiteChanges> compare_tests(CommandProber& prober, const Toolkits& ends);

}  // namespace curepro
