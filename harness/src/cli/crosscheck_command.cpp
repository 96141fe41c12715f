#include "cli/crosscheck_command.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/console.hpp"
#include "judge/statistics.hpp"
#include "report/command_check.hpp"
#include "toolchain/identify.hpp"
#include "util/lists.hpp"
#include "workflow/upgrade/upgrade.hpp"

namespace curepro {
namespace {

ToolkitPtr reference_named(const std::string& text, LocalMachine& machine) {
  ToolkitPtr found;
  if (contains(text, "/")) {
    found = std::make_shared<Toolkit>(identify_ptxas(text));
  } else {
    const Toolkits listed = load_toolkits({}, LonePtxas::taken);
    const ToolkitPtr* named = first_where(listed, [&](auto& one) { return one->name == text; });
    const Toolkits fitting =
        named != nullptr ? Toolkits{*named} : toolkits_in(listed, Range(parse_version(text).str()));
    found = fitting.empty() ? upgrade_end(text, MissingToolkit::install, machine) : fitting.back();
  }
  if (!found->damage.empty()) throw Error("--against: {} cannot be used: {}", text, found->damage);
  return found;
}

/// No toolkit, unless the user names one.
Toolchain toolchain_named(const MatrixOptions& matrix, Context& context) {
  if (matrix.cuda.empty() && matrix.toolchains.empty()) return {};
  if (matrix.toolchains.size() > 1) throw Error("a command takes one --toolchain");
  const ToolkitPtr toolkit = matrix.toolkits().back();
  const HostChoice choice = context.machine->choose_host(*toolkit, env_value("CUDAHOSTCXX"), {});
  if (choice.obstacle) throw Error("{}", choice.obstacle->text);
  return {toolkit, choice.host};
}

bool has_input_waiting() {
  int bytes = 0;
  return isatty(STDIN_FILENO) == 0 && ioctl(STDIN_FILENO, FIONREAD, &bytes) == 0 && bytes > 0;
}

void note_idle_acceptances(const CommandComparison& result, const Strings& accepted,
                           const Notify& notify) {
  const Coverage strict = coverage_of(result, {});
  for (const std::string& name : accepted) {
    if (result.unjudged.empty() && coverage_of(result, {name}).count() == strict.count())
      notify.note(fmt::format("--accept {} names nothing that differs or is left out", name));
  }
}

}  // namespace

void CommandCheckOptions::add_to(Command& parent) {
  parent.trailing(command, "your own build and tests, to run with its ptxas and with a reference");
  parent.option("--against", "VERSION", against,
                "With a command: the toolkit or ptxas that is the reference (default: -O0)");
  parent.option("--timeout", "TIME", timeout,
                "With a command: stop it after this long, and judge nothing");
  parent.option("--repeat", repeat, least_runs, 1'000'000,
                "With a command: run it exactly N times with each ptxas");
}

ExitStatus crosscheck_command(const CommandCheckOptions& given, MatrixOptions& matrix,
                              const OutputFile& sarif, const SliceCheck& check_slices) {
  const auto machine = std::make_shared<LocalMachine>(console_notify(), matrix.run.pass_env);
  Context context(matrix.run, console_notify(), machine, make_process_runner());
  const CommandCheck check{
      .argv = given.command,
      .toolchain = toolchain_named(matrix, context),
      .against = given.against.empty() ? nullptr : reference_named(given.against, *machine),
      .seconds = given.timeout.empty() ? 0 : parse_seconds(given.timeout),
      .repeat = given.repeat,
      .gpus = machine->driver().gpus};
  const RunSwapped runs = swapped_runs(context, check);
  if (has_input_waiting())
    context.notify.note(
        "the command gets no standard input; give it a file, as in sh -c './app < FILE'");
  const CommandComparison result = check_command(check, runs, context.notify);
  const Coverage coverage = coverage_of(result, given.accepted);
  note_idle_acceptances(result, given.accepted, context.notify);
  const auto tell = [&](const std::string& text) {
    if (matrix.json) return say(trim(text));
    print(text);
  };
  tell(command_check_text(check, result, coverage));
  if (matrix.json) print(command_check_json(result));
  std::optional<size_t> wrong;
  if (coverage.status() == ExitStatus::failing()) {
    wrong = check_slices(result.suspects);
    tell(slices_conclusion(check, wrong));
  }
  if (wrong.value_or(0) == 0)
    sarif.write([&] { return command_check_sarif(result, coverage, given.accepted); });
  return coverage.status();
}

}  // namespace curepro
