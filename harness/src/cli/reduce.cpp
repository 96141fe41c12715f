#include "workflow/author/reduce.hpp"

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/matrix_options.hpp"
#include "util/shell.hpp"

namespace curepro {
namespace {

struct ReduceArguments {
  std::string name;
  MatrixOptions matrix;
  std::string time;
};

ExitStatus reduce(const ReduceArguments& given) {
  const Subject subject = select_one(given.name);
  const double seconds = given.time.empty() ? 0 : parse_seconds(given.time);

  Context context(given.matrix.run, console_notify());
  const Toolkits toolkits = given.matrix.toolkits();
  const ReduceGoal goal = find_reduce_goal(context, subject, toolkits);
  say(fmt::format("keeping {} on {}{}", goal.symptom, goal.bad->name,
                  goal.good
                      ? ", and correct behaviour on " + goal.good->name
                      : "; no toolkit here is correct, so only the controls keep the code valid"));
  const Reduction result = reduce_case(context, goal, toolkits, seconds);
  if (result.backup.empty()) {
    print(result.ran_out_of_time
              ? "The time ran out before anything was taken out; the case is as it was.\n"
              : "Nothing can be taken out; the case is as it was.\n");
    return Coverage::no_verdict_asked();
  }
  print(fmt::format("Reduced from {} to {} bytes, after {}. The original is in {}.\n",
                    result.bytes_before, result.bytes_after, plural(result.candidates, "candidate"),
                    result.backup.string()));
  if (!result.dropped_flags.empty())
    print(fmt::format("Flags that it does not need: {}\n", shell_join(result.dropped_flags)));
  if (result.ran_out_of_time) print("The time ran out, so another run may shrink it further.\n");
  if (!result.no_longer_measured.empty())
    print(fmt::format("No longer measured, until `curepro update`: {}\n",
                      join(result.no_longer_measured, " ")));
  return Coverage::no_verdict_asked();
}

}  // namespace

void add_reduce_command(Command& program) {
  auto arguments = std::make_shared<ReduceArguments>();
  Command command = program.add("reduce", "Shrink a case's sources and flags, keeping its symptom");
  command.operand("CASE|DIR", arguments->name, "A case, CASE.SIBLING, or a case's folder");
  arguments->matrix.add_toolkit_options(command);
  command.option("--time", "TIME", arguments->time,
                 "Stop after this long, such as 10min, and keep the best so far");
  arguments->matrix.add_jobs_option(command);
  command.action([arguments] { return reduce(*arguments); });
}

}  // namespace curepro
