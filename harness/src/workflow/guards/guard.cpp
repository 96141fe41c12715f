#include "workflow/guards/guard.hpp"

#include <map>

namespace curepro {

Coverage GuardReport::coverage() const {
  struct FileState {
    bool was_read = false;
    bool has_finding = false;
    const Guard* unknown = nullptr;
  };
  std::map<std::string, FileState> states;
  for (const std::string& file : files) states[file].was_read = true;
  for (const Guard& guard : guards) {
    FileState& state = states[guard.file];
    if (guard.accepted) continue;
    state.has_finding = state.has_finding || guard.is_finding();
    if (guard.status == GuardStatus::unknown) state.unknown = &guard;
  }
  Coverage coverage("file");
  for (const auto& [file, state] : states) {
    if (state.has_finding) {
      coverage.fails();
    } else if (state.unknown != nullptr) {
      coverage.left_out(file, state.unknown->detail);
    } else if (state.was_read) {
      coverage.passes();
    } else {
      coverage.accepted();
    }
  }
  return coverage;
}

}  // namespace curepro
