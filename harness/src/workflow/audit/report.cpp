#include "workflow/audit/report.hpp"

namespace curepro {

Coverage AuditReport::coverage() const {
  Coverage entered("file");
  for (const AuditedFile& file : files) {
    if (file.has_bug) {
      entered.fails();
    } else if (!file.problem.empty() && !file.accepted) {
      entered.left_out(file.name, file.problem);
    } else if (file.is_judged) {
      entered.passes();
    } else {
      entered.accepted();
    }
  }
  for (const auto& [why, count] : others) entered.accepted(count);
  entered.accepted(hidden_folders.size());
  return entered;
}

}  // namespace curepro
