#include "workflow/upgrade/upgrade.hpp"

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/project_options.hpp"
#include "report/upgrade.hpp"
#include "util/lists.hpp"

namespace curepro {
namespace {

struct UpgradeArguments {
  std::string from;
  std::string to;
  Strings cases;
  MatrixOptions matrix;
  Strings records;
  Strings accept;
  ProjectOptions project;
  bool measure = false;
};

ExitStatus upgrade_suite(const UpgradeArguments& given, Context& context, const Axes& axes,
                         const Strings& accepted) {
  Records records = given.matrix.known_records(given.records);
  Records unsettled;
  bool measured_nothing = false;
  if (given.measure) {
    const CellRequests requests = cells_here(context, axes);
    const Records measured = run_matrix(context, requests, record_sink(requests.size()));
    for (const Record& record : measured) {
      if (record.verdict == Verdict::broken || record.verdict == Verdict::inconclusive)
        unsettled.push_back(record);
    }
    measured_nothing =
        !any_of(measured, [](const Record& record) { return is_measurement(record.verdict); });
    append(records, measured);
  }
  std::vector<BugChange> changes = compare_toolkits(context, axes, std::move(records), unsettled);
  bool fails = false;
  for (BugChange& change : changes) {
    const bool fails_in_another_way = change.shift == Shift::unknown && change.to.measured;
    if (change.shift != Shift::comes && !fails_in_another_way) continue;
    change.accepted = has(accepted, change.name);
    fails = fails || !change.accepted;
  }
  print(given.matrix.json ? upgrade_json(changes) : upgrade_text(changes));
  const bool nothing_told =
      all_of(changes, [](auto& change) { return change.shift == Shift::unknown; });
  Coverage coverage("row");
  if (fails) coverage.fails();
  if (!measured_nothing && !nothing_told) coverage.passes(changes.size());
  return coverage.status();
}

ExitStatus run_upgrade(const UpgradeArguments& given) {
  const Subjects subjects = select_cases(given.cases).subjects;
  given.project.check(given.matrix, given.accept);
  const Strings rows = given.project.wanted() ? Strings{} : rows_named(given.accept, subjects);
  const auto machine = std::make_shared<LocalMachine>(console_notify(), given.matrix.run.pass_env);
  Context context(given.matrix.run, console_notify(), machine, make_process_runner());
  const MissingToolkit missing =
      given.measure || given.project.wanted() ? MissingToolkit::install : MissingToolkit::predict;
  const Axes axes = given.matrix.axes(
      subjects,
      {upgrade_end(given.from, missing, *machine), upgrade_end(given.to, missing, *machine)},
      context);
  const auto title = [](const ToolkitPtr& end) {
    return fmt::format("CUDA {} (nvcc {})", end->version.release(), end->version.nvcc.str());
  };
  const std::string heading =
      fmt::format("From {} to {}", title(axes.toolkits[0]), title(axes.toolkits[1]));
  if (!given.matrix.json) print(heading + '\n');
  return given.project.wanted()
             ? given.project.run(context, given.matrix, axes, given.accept, heading)
             : upgrade_suite(given, context, axes, rows);
}

}  // namespace

void add_upgrade_command(Command& program) {
  auto arguments = std::make_shared<UpgradeArguments>();
  Command command = program.add(
      "upgrade", "Say what an upgrade changes: in the known bugs, or for your own project");
  command.operand("FROM", arguments->from, "A series, release, nvcc build or toolchain");
  command.operand("TO", arguments->to, "Likewise");
  command.operands("CASE|DIR", arguments->cases, "Cases or folders (default: the suite)");
  command.flag("--measure", arguments->measure,
               "Run the cases on both, installing them if need be");
  arguments->project.add_to(command);
  command.option("--accept", "LIST", arguments->accept,
                 "Cases, or with --project source files, whose failure is known", true);
  command.option("--records", "FILE", arguments->records, "Also use these records", false);
  arguments->matrix.add_build_options(command);
  command.action([arguments] { return run_upgrade(*arguments); });
}

}  // namespace curepro
