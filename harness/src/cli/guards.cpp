#include "workflow/guards/guards.hpp"

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "report/guards.hpp"
#include "suite/suite.hpp"
#include "toolchain/releases.hpp"

namespace curepro {
namespace {

struct GuardsArguments {
  Strings paths;
  std::string cuda;
  Strings accept;
  OutputFile sarif{Document::sarif};
  bool all = false;
  bool json = false;
};

void accept_guards(const Strings& accepted, GuardReport& report) {
  static const Pattern with_line(R"(\A(.*):(\d{1,9})\z)");
  for (const std::string& place : accepted) {
    const auto parts = is_file(place) ? std::nullopt : with_line.groups(place);
    const fs::path file = real_path(parts ? (*parts)[1] : place);
    if (!fs::exists(file))
      throw Error("--accept takes FILE, FILE:LINE or a folder, and there is no {}", place);
    for (Guard& guard : report.guards)
      guard.accepted = guard.accepted || (is_inside(real_path(guard.file), file) &&
                                          (!parts || std::stoi((*parts)[2]) == guard.line));
  }
}

ExitStatus run_guards(const GuardsArguments& given) {
  const Range supported(given.cuda);
  if (!any_of(all_versions(),
              [&](auto& version) { return supported.contains(version) != Truth::no; }))
    throw Error("--cuda: no known release is in the range {}", given.cuda);
  GuardReport report =
      find_guards({given.paths.begin(), given.paths.end()}, supported, known_subjects());
  accept_guards(given.accept, report);
  print(given.json ? guards_json(report) : guards_text(report, given.all));
  if (given.json) say(trim(guards_count(report)));
  given.sarif.write([&] { return guards_sarif(report); });
  Coverage coverage("file");
  coverage.passes(report.files);
  for (const Guard& guard : report.guards) {
    if (guard.accepted) continue;
    if (guard.is_finding()) coverage.fails();
    if (guard.status == GuardStatus::unknown) coverage.left_out(guard.file, "it is unknown");
  }
  return coverage.status();
}

}  // namespace

void add_guards_command(Command& program) {
  auto arguments = std::make_shared<GuardsArguments>();
  Command command =
      program.add("guards", "Find the CUDA version tests that are dead or miswritten");
  command.operands("PATH", arguments->paths, "Sources, CMake files, or folders of them", true);
  command.option("--cuda", "RANGE", arguments->cuda,
                 R"(What the project supports, such as ">=12.0")", true);
  command.flag("--all", arguments->all, "Also list the live ones");
  command.option("--accept", "LIST", arguments->accept,
                 "Those that are known, as FILE:LINE, FILE or a folder", true);
  command.output("--sarif", arguments->sarif, "Also write SARIF");
  command.flag("--json", arguments->json, "Print JSON Lines, and nothing else");
  command.action([arguments] { return run_guards(*arguments); });
}

}  // namespace curepro
