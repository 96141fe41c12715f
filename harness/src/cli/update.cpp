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

ExitStatus update_cases(const UpdateArguments& given) {
  const Selection selection = select_cases(given.cases);
  const Records records = records_for_update(given, selection.subjects);
  Coverage coverage("case");
  size_t measured = 0;
  for (const CasePtr& owner : selection.cases()) {
    CaseEditor editor(*owner);
    Strings problems = update_case(owner, records, editor);
    for (const Record& record : given.records.empty() ? records : Records{}) {
      if (record.case_name != owner->name || record.verdict != Verdict::broken) continue;
      problems.push_back(
          fmt::format("{} on {} is broken: {}", record.name(), record.toolchain, record.reason));
    }
    if (editor.changed() && !given.dry_run) editor.save();
    const Subjects rows = subjects_of(owner);
    const bool any_measured = any_of(records, [&](auto& record) {
      return is_measurement(record.verdict) &&
             any_of(rows, [&](const Subject& row) { return record.is_current_for(row); });
    });
    print(
        editor.changed()
            ? fmt::format("--- {}\n{}", (owner->folder / "case.toml").string(), editor.difference())
            : fmt::format("{}: {}\n", owner->name,
                          any_measured ? "nothing to change" : "nothing was measured"));
    for (const std::string& problem : problems) say("curepro: " + problem);
    if (!problems.empty()) {
      coverage.fails();
    } else if (any_measured) {
      coverage.passes();
    } else {
      coverage.accepted();
    }
    measured += any_measured ? 1 : 0;
  }
  say(fmt::format("{} of {} had measurements to go by", measured,
                  plural(selection.cases().size(), "case")));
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
