#include "cli/verdict_options.hpp"

#include "util/lists.hpp"

namespace curepro {

void VerdictOptions::add_to(Command& command) {
  command.flag("--strict", strict,
               "Also fail where a toolchain that was never measured is not as predicted");
  command.option("--fail-on", "VERDICTS", fail_on,
                 "The verdicts that fail (default: regressed,fixed,different,broken)", true);
}

FailPolicy VerdictOptions::policy() const {
  FailPolicy result{.strict = strict};
  if (!fail_on.empty()) result.verdicts.clear();
  for (const std::string& name : fail_on) result.verdicts.push_back(parse_name<Verdict>(name));
  return result;
}

Coverage coverage_of(const Records& records, const FailPolicy& policy) {
  Coverage coverage("cell");
  for (const Record& record : records) {
    if (policy.fails(record)) {
      coverage.fails();
    } else if (is_measurement(record.verdict)) {
      coverage.passes();
    } else {
      coverage.accepted();
    }
  }
  return coverage;
}

}  // namespace curepro
