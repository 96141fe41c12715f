#pragma once

#include <optional>

#include "model/relative.hpp"
#include "util/coverage.hpp"
#include "util/names.hpp"

namespace curepro {

enum class GuardStatus { unknown, never, always, live, miswritten };
template <>
struct Names<GuardStatus> {
  static constexpr std::array all{"unknown", "never", "always", "live", "miswritten"};
};

/// A test of the CUDA version in a project's source, and what it comes to.
struct Guard {
  std::string file;
  int line = 0;
  std::string text;
  std::optional<std::string> holds_for;  ///< "none" if no release passes
  GuardStatus status = GuardStatus::unknown;
  /// No supported release changes its answer, though other macros may.
  bool version_is_moot = false;
  std::string detail;
  std::optional<std::string> cited_case;
  std::string case_detail;
  bool misses_bug = false;  ///< the cited bug is in a supported release where it is off
  bool accepted = false;
  Relatives relatives;  ///< of the cited bug, in supported releases that no longer have that

  void make_unknown(std::string why) {
    status = GuardStatus::unknown;
    version_is_moot = false;
    detail = std::move(why);
  }
  bool is_finding() const {
    return misses_bug || version_is_moot || status == GuardStatus::miswritten;
  }
};

/// The guards of some files. A file or folder that could not be read has one `unknown` guard.
struct GuardReport {
  Strings files;  ///< those that were read
  std::vector<Guard> guards;

  /// A file fails if it has a finding, and else it is left out if it has an `unknown` guard.
  Coverage coverage() const;
};

}  // namespace curepro
