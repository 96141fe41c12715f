#include "workflow/project/suite_changes.hpp"

#include "compiler/messages.hpp"
#include "util/lists.hpp"
#include "workflow/bisect/command_tests.hpp"

namespace curepro {
namespace {

/// As when `make -k` goes on to the tests after a file has failed.
bool prints_a_new_error(const CommandRun& from, const CommandRun& to) {
  const Diagnostics old = diagnostics_in(from.result.output, Severity::error);
  return any_of(diagnostics_in(to.result.output, Severity::error), [&](const Diagnostic& error) {
    return !any_of(old, [&](const Diagnostic& known) { return known.message == error.message; });
  });
}

/// A test that has both passed and failed, with as many runs as it takes to say why.
void settle_test(CommandProber& prober, const Toolkits& ends, const std::string& test,
                 SuiteChanges& changes) {
  std::vector<Evidence> found = prober.probe(ends);
  const size_t failing = found[0].finding == Finding::bug ? 0 : 1;
  for (const size_t end : {failing, 1 - failing}) found[end] = prober.probe_again(ends[end]);
  const Finding before = found[0].finding;
  const Finding after = found[1].finding;
  Strings* list = &changes.flaky;
  if (before == Finding::unknown || after == Finding::unknown) {
    list = &changes.untold;
  } else if (before != after) {
    list = after == Finding::bug ? &changes.broken : &changes.mended;
  }
  append(*list, prober.ledger().alike(test));
}

}  // namespace

std::optional<SuiteChanges> compare_tests(CommandProber& prober, const Toolkits& ends) {
  if (prober.first_run(*ends[0]) == nullptr || prober.first_run(*ends[1]) == nullptr) return {};
  const CommandRun from = *prober.first_run(*ends[0]);
  const CommandRun to = *prober.first_run(*ends[1]);
  const auto has_failure = [](const CommandRun& run) {
    return any_of(run.tests, [](auto& test) { return test.second.state == TestState::fails; });
  };
  if (!is_told_by_tests(from) || !is_told_by_tests(to) || prints_a_new_error(from, to) ||
      (!has_failure(from) && !has_failure(to)))
    return {};
  // Then something beside the tests has changed.
  if (from.result.exit != to.result.exit && prober.ledger().changing().empty() &&
      has_failure(from) && has_failure(to))
    return {};

  SuiteChanges changes;
  for_each_changing_test(
      prober, {}, [&](const std::string& test) { settle_test(prober, ends, test, changes); });
  const Strings changing = prober.ledger().changing();
  TestResults all = from.tests;
  all.insert(to.tests.begin(), to.tests.end());
  for (const auto& [name, test] : all) {
    if (std::ranges::binary_search(changing, name)) continue;
    const TestState before = state_of(from.tests, name);
    const TestState after = state_of(to.tests, name);
    if (after == TestState::passes) {
      ++changes.passing;
    } else if (before == TestState::fails) {
      changes.old.push_back(name);
    } else if (before != after) {
      changes.untold.push_back(name);
    }
  }
  return changes;
}

}  // namespace curepro
