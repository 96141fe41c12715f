#include "workflow/project/whole_build.hpp"

#include "compiler/messages.hpp"
#include "util/lists.hpp"
#include "workflow/bisect/command_prober.hpp"
#include "workflow/project/build_side.hpp"
#include "workflow/project/shared_host.hpp"
#include "workflow/project/suite_changes.hpp"

namespace curepro {
namespace {

BuildSide side_of(const Toolkit& toolkit, const Evidence& evidence, const StepResult& run) {
  BuildSide side{.reason = evidence.text, .build = {evidence.setup, run, {}, false}};
  side.build.setup.toolchain = toolkit.name;
  side.build.setup.version = toolkit.version;
  side.build.folder = fs::current_path();
  if (evidence.finding == Finding::unknown) return side;
  side.state = evidence.finding == Finding::bug ? BuildState::fails : BuildState::builds;
  side.warnings = diagnostics_in(run.output, Severity::warning);
  if (side.state == BuildState::fails) side.errors = diagnostics_in(run.output, Severity::error);
  return side;
}

/// As in `make | tee log`, whose status is that of tee. A build may print errors on purpose, but
/// then it does so with both toolkits.
void doubt_hidden_failure(const BuildSide& from, BuildSide& to) {
  const auto errors_of = [](const BuildSide& side) {
    return diagnostics_in(side.build.step.output, Severity::error);
  };
  if (to.state != BuildState::builds || !errors_of(from).empty()) return;
  const Diagnostics errors = errors_of(to);
  if (errors.empty()) return;
  to.state = BuildState::unjudged;
  to.reason = fmt::format(
      "the command exits 0, but prints a new error ({}); it has to fail when its build does, "
      "which a pipe does only under `set -o pipefail`",
      errors[0].message);
}

/// A side then fails only if it has a test that passes with the other.
void take_test_results(const SuiteChanges& tests, BuildSide& from, BuildSide& to) {
  const auto take = [](BuildSide& side, const Strings& failing) {
    side.state = failing.empty() ? BuildState::builds : BuildState::fails;
    side.errors.clear();
    for (const std::string& test : failing) {
      const std::string message = fmt::format("the test {} fails", test);
      side.errors.push_back(
          {.message = message, .cause = side.errors.empty() ? "" : side.errors[0].message});
    }
  };
  take(to, tests.broken);
  take(from, tests.broken.empty() ? tests.mended : Strings{});
  if (!tests.broken.empty()) return;
  if (!tests.untold.empty()) {
    to.state = BuildState::unjudged;
    to.reason = fmt::format("the test {} cannot be compared", tests.untold[0]);
  } else if (tests.passing + tests.mended.size() == 0) {
    to.state = BuildState::unjudged;
    to.reason = "no test passes";
  }
}

/// Those that `bisect` needs to run the command in the same way.
Strings bisect_options_for(const UserCommand& command) {
  Strings options;
  if (!command.host.empty()) append(options, {"--host", command.host});
  if (!command.libraries.empty()) append(options, {"--with", join(command.libraries, ",")});
  if (command.seconds > 0) append(options, {"--timeout", fmt::format("{}s", command.seconds)});
  return options;
}

}  // namespace

FileOutcome compare_command(Context& context, UserCommand command, const Axes& axes) {
  const Toolkits& ends = axes.toolkits;
  const SharedHost host = command.host.empty()
                              ? shared_host(context, ends, env_value("CUDAHOSTCXX"))
                              : SharedHost{command.host};
  const Strings options = bisect_options_for(command);
  command.host = host.request;
  CommandProber prober(context, command);
  std::array<BuildSide, 2> sides;
  const auto take = [&](size_t end, const Evidence& evidence) {
    sides.at(end) = side_of(*ends[end], evidence, prober.run_with(*ends[end]));
  };
  for (const size_t end : {0, 1}) take(end, prober.probe({ends[end]}).at(0));
  const std::optional<SuiteChanges> tests = compare_tests(prober, ends);
  // A compiler's error comes every time. Any other failure may be luck, on either side.
  const size_t failing = sides[0].state == BuildState::fails ? 0 : 1;
  if (tests) {
    take_test_results(*tests, sides[0], sides[1]);
  } else if (sides.at(failing).state == BuildState::fails && sides.at(failing).errors.empty() &&
             sides.at(1 - failing).state == BuildState::builds) {
    for (const size_t end : {failing, 1 - failing}) take(end, prober.probe_again(ends[end]));
  }
  doubt_hidden_failure(sides[0], sides[1]);
  for (BuildSide& side : sides) {
    for (Diagnostic& error : side.errors) {
      error.bisect_command =
          bisect_command(ends, tests ? "" : pattern_for(error), options, command.argv);
    }
    if (side.state != BuildState::fails || !side.errors.empty()) continue;
    side.errors = {{.message = side.reason}};
    side.errors[0].bisect_command = bisect_command(ends, "", options, command.argv);
  }
  FileOutcome outcome = outcome_of("", sides[0], sides[1], axes.subjects);
  outcome.tests = tests;
  if (!host.note.empty()) outcome.notes.push_back(host.note);
  if (!tests && outcome.judged() && outcome.to == BuildState::fails)
    outcome.notes.emplace_back(
        "a build that stops at its first failure hides the others; make and ninja go on with -k");
  return outcome;
}

}  // namespace curepro
