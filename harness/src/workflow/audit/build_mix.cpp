#include "workflow/audit/build_mix.hpp"

#include "workflow/audit/findings.hpp"

namespace curepro {

void BuildMix::add(const AuditInput& input) {
  if (input.binaries.empty()) toolkits_.insert(input.toolkits.begin(), input.toolkits.end());
  for (const CompiledFile& binary : input.binaries) {
    for (const DeviceUnit& unit : binary.units) {
      if (unit.toolkits.size() == 1) toolkits_.insert(*unit.toolkits.begin());
      if (unit.has_code && binary.kind != BinaryKind::device_code)
        arch_lists_.insert(unit.arch_numbers());
    }
  }
}

Strings BuildMix::warnings() const {
  Strings warnings;
  if (const Strings names = toolkit_names({toolkits_.begin(), toolkits_.end()}); names.size() > 1)
    warnings.push_back("it is a mix of toolkits: " + join(names, ", "));
  Strings lists;
  for (const auto& list : arch_lists_) lists.push_back(join({list.begin(), list.end()}, " "));
  if (lists.size() > 1)
    warnings.push_back("its units are built for a mix of architectures: " +
                       shorten(join(lists, "; "), 300));
  return warnings;
}

}  // namespace curepro
