#include "workflow/author/update.hpp"

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/matrix_options.hpp"
#include "results/record_file.hpp"
#include "util/lists.hpp"

namespace curepro {
namespace {

struct UpdateArguments {
  Strings cases;
  MatrixOptions matrix;
  Strings records;
  bool dry_run = false;
};

Records records_for_update(const UpdateArguments& given, const Subjects& subjects) {
  if (!given.records.empty())
    return read_records(Paths(given.records.begin(), given.records.end()), console_notify());
  Context context(given.matrix.run, console_notify());
  const CellRequests requests = cells_here(context, {subjects, given.matrix.toolkits()});
  return run_matrix(context, requests, record_sink(requests.size()));
}

/// Those that --cuda leaves out are not measured either. Records are of any machine.
std::vector<Version> builds_here(const UpdateArguments& given) {
  std::vector<Version> builds;
  if (!given.records.empty()) return builds;
  for (const ToolkitPtr& toolkit : load_toolkits()) {
    if (toolkit->origin != Origin::mixed) builds.push_back(toolkit->version.nvcc);
  }
  return builds;
}

void enter_update(const UpdateArguments& given, const Case& owner, const CaseUpdate& update,
                  Coverage& coverage) {
  if (!update.problems.empty() || (update.any_broken && given.records.empty())) {
    coverage.fails();
  } else if (!update.gaps.empty()) {
    coverage.left_out(owner.name, update.gaps[0]);
  } else if (update.any_measured) {
    coverage.passes();
  } else if (given.cases.empty() || !owner.reproducer.measured.empty()) {
    coverage.accepted();  // it keeps the measurements that it has, or was not asked for by name
  } else {
    coverage.left_out(owner.name, "nothing was measured");
  }
}

ExitStatus update_cases(const UpdateArguments& given) {
  const Selection selection = select_cases(given.cases);
  const Records records = records_for_update(given, selection.subjects);
  const std::vector<Version> installed = builds_here(given);
  Coverage coverage("case");
  for (const CasePtr& owner : selection.cases()) {
    CaseEditor editor(*owner);
    const CaseUpdate update = update_case(owner, records, editor, installed);
    if (editor.changed() && !given.dry_run) editor.save();
    print(
        editor.changed()
            ? fmt::format("--- {}\n{}", (owner->folder / "case.toml").string(), editor.difference())
            : fmt::format("{}: {}\n", owner->name,
                          update.any_measured ? "nothing to change" : "nothing was measured"));
    for (const std::string& problem : update.problems) say("curepro: " + problem);
    for (const std::string& gap : update.gaps) say("not measured: " + gap);
    enter_update(given, *owner, update, coverage);
  }
  say(coverage.count());
  return coverage.status();
}

}  // namespace

void add_update_command(Command& program) {
  auto arguments = std::make_shared<UpdateArguments>();
  Command command = program.add("update", "Rewrite the ranges of cases from measurement");
  command.operands("CASE|DIR", arguments->cases, "Cases or folders (default: the suite)");
  arguments->matrix.add_toolkit_options(command);
  command.option("--records", "FILE", arguments->records,
                 "Measure nothing, and take these records, such as a pack's", false);
  command.option("--repeat", arguments->matrix.run.repeat, 1, 1'000'000,
                 "Run each reproducer N times, and so also measure rates");
  arguments->matrix.add_jobs_option(command);
  command.flag("--fresh", arguments->matrix.run.fresh, "Build anew, whatever is cached");
  command.flag("-n,--dry-run", arguments->dry_run, "Show the difference, and write nothing");
  command.action([arguments] { return update_cases(*arguments); });
}

}  // namespace curepro
