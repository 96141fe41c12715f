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
  AuditRequest request{given.paths};
  if (!given.cuda.empty()) request.cuda = parse_version(given.cuda);
  // A file is accepted as not examined, and a case as being in the build.
  Strings names;
  for (const std::string& name : given.accept) {
    std::error_code ignored;
    if (is_file(name) || (contains(name, "/") && fs::exists(fs::symlink_status(name, ignored)))) {
      request.accepted_paths.emplace_back(name);
    } else {
      names.push_back(name);
    }
  }
  request.accepted_rows = rows_named(names, known);
  const AuditReport report = audit(request, known, console_notify());
  print((given.json ? audit_json : audit_text)(report, given.all));
  if (given.json) say(trim(audit_summary(report, given.all)));
  given.sarif.write([&] { return audit_sarif(report, given.all); });
  return report.coverage().status();
}

}  // namespace

void add_audit_command(Command& program) {
  auto arguments = std::make_shared<AuditArguments>();
  Command command =
      program.add("audit", "Say which known bugs are in your binaries, compile database or log");
  command.operands("PATH", arguments->paths,
                   "Binaries, PTX, compile databases, logs, and archives or folders of those; - is "
                   "standard input",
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
