#include "workflow/engine/doctor.hpp"

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "report/table.hpp"
#include "util/json.hpp"

namespace curepro {
namespace {

ExitStatus print_diagnoses(bool json) {
  const std::string margin(16, ' ');
  for (const Diagnosis& item : check_machine()) {
    const bool lacks = !item.lack.empty();
    if (json) {
      print(to_text({{"topic", item.topic},
                     {"found", item.found},
                     {"lack", lacks ? Json(item.lack) : Json()},
                     {"remedy", lacks ? Json(item.remedy) : Json()}}) +
            '\n');
      continue;
    }
    if (!item.found.empty())
      print(printable(wrap(item.found, pad(item.topic, margin.size()), margin)));
    if (lacks)
      print(printable(wrap(item.lack, pad("  lack", margin.size()), margin) +
                      pad("  fix", margin.size()) + item.remedy + '\n'));
  }
  return Coverage::no_verdict_asked();
}

}  // namespace

void add_doctor_command(Command& program) {
  auto json = std::make_shared<bool>(false);
  Command command =
      program.add("doctor", "Say what this machine has, and how to get what is missing");
  command.flag("--json", *json, "Print JSON Lines, and nothing else");
  command.action([json] { return print_diagnoses(*json); });
}

}  // namespace curepro
