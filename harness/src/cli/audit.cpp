#include "workflow/audit/audit.hpp"

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "report/audit.hpp"
#include "suite/suite.hpp"

namespace curepro {
namespace {

struct AuditArguments {
  Strings paths;
  std::string cuda;
  Strings cases;
  Strings accept;
  OutputFile sarif{Document::sarif};
  bool all = false;
  bool json = false;
};

ExitStatus run_audit(const AuditArguments& given) {
  Subjects known = select_cases({}).subjects;
  if (!given.cases.empty()) append(known, select_cases(given.cases).subjects);
  // A file is accepted as not examined, and a case as being in the build.
  Strings names = given.accept;
  std::erase_if(names, [](const std::string& name) {
    return is_file(name) || (contains(name, "/") && is_folder(name));
  });
  const Strings rows = rows_named(names, known);
  AuditReport report = audit(
      given.paths, given.cuda.empty() ? std::nullopt : std::optional(parse_version(given.cuda)),
      known, console_notify());
  for (AuditFinding& found : report.findings) found.accepted = has(rows, found.row.name());
  for (AuditedFile& file : report.files)
    file.accepted = any_of(given.accept, [&](auto& path) {
      return !has(names, path) && is_inside(real_path(file.path), real_path(path));
    });
  print((given.json ? audit_json : audit_text)(report, given.all));
  if (given.json) say(trim(audit_summary(report, given.all)));
  given.sarif.write([&] { return audit_sarif(report, given.all); });
  Coverage coverage("file");
  for (const AuditFinding& found : report.findings) {
    if (found.level != Level::possible && !found.accepted) coverage.fails();
  }
  for (const AuditedFile& file : report.files) {
    if (!file.problem.empty() && !file.accepted) {
      coverage.left_out(file.path, file.problem);
    } else if (file.problem.empty() || !file.toolkits.empty()) {
      coverage.passes();
    } else {
      coverage.accepted();
    }
  }
  return coverage.status();
}

}  // namespace

void add_audit_command(Command& program) {
  auto arguments = std::make_shared<AuditArguments>();
  Command command =
      program.add("audit", "Say which known bugs are in your binaries, compile database or log");
  command.operands("PATH", arguments->paths,
                   "Objects, libraries, programs, wheels, compile databases, logs or folders; - is "
                   "a log on standard input",
                   true);
  command.option("--cuda", "VERSION", arguments->cuda,
                 "The toolkit, in place of the one that they tell");
  command.flag("--all", arguments->all, "Also list the bugs that are only possible");
  command.option("--accept", "LIST", arguments->accept,
                 "Cases that are known to be there, and files that cannot be examined", true);
  command.option("--cases", "DIR", arguments->cases, "Your own cases, beside the suite's", false);
  command.output("--sarif", arguments->sarif, "Also write SARIF");
  command.flag("--json", arguments->json, "Print JSON Lines, and nothing else");
  command.action([arguments] { return run_audit(*arguments); });
}

}  // namespace curepro
