#pragma once

#include <csignal>

#include "model/case.hpp"

namespace curepro {

/// One way in which a row shows in a log: a detector, or a symptom put as one.
struct Sign {
  Detector detector;
  /// If so it may name only the case's own code, and a typo may get the same message.
  bool is_symptom = false;
  /// How a tool ends, where the detector has no `log`.
  std::optional<int> signal = SIGSEGV;
  LimitKind limit = LimitKind::none;
};

/// A row's detectors that read logs. Its symptoms serve where it has none, and for a limit, which
/// no detector can state.
std::vector<Sign> signs_of(const Subject& row);

}  // namespace curepro
