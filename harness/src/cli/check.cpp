#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "suite/lint.hpp"
#include "suite/suite.hpp"

namespace curepro {
namespace {

struct CheckArguments {
  Strings cases;
  bool strict = false;
};

ExitStatus check_cases(const CheckArguments& given) {
  const Selection selection = select_leniently(given.cases);
  size_t errors = selection.errors.size();
  size_t warnings = 0;
  for (const std::string& error : selection.errors) say("error: " + error);
  const std::vector<CasePtr> cases = selection.cases();
  const bool needs_suite =
      !given.cases.empty() && any_of(cases, [](auto& one) { return !one->family.empty(); });
  const Subjects known = needs_suite ? with_suite(selection.subjects) : selection.subjects;
  for (const CasePtr& owner : cases) {
    std::vector<Remark> remarks = lint_case(*owner);
    append(remarks, lint_family(*owner, known));
    for (const Remark& remark : remarks) {
      say(fmt::format("{}: {}:{}: {}", remark.severity == Severity::error ? "error" : "warning",
                      (owner->folder / "case.toml").string(), remark.line, remark.text));
      if (remark.severity == Severity::error) {
        ++errors;
      } else {
        ++warnings;
      }
    }
  }
  print(fmt::format("{}: {}, {}\n", plural(cases.size() + selection.errors.size(), "case"),
                    plural(errors, "error"), plural(warnings, "warning")));
  if (errors > 0 || (given.strict && warnings > 0)) return ExitStatus::error();
  Coverage coverage("case");
  coverage.passes(cases.size());
  return coverage.status();
}

}  // namespace

void add_check_command(Command& program) {
  auto arguments = std::make_shared<CheckArguments>();
  Command command = program.add("check", "Find mistakes in cases without compiling");
  command.operands("CASE|DIR", arguments->cases, "Cases or folders (default: the suite)");
  command.flag("--strict", arguments->strict, "Fail on warnings too");
  command.action([arguments] { return check_cases(*arguments); });
}

}  // namespace curepro
