#pragma once

#include "util/notify.hpp"
#include "workflow/hunt/study.hpp"

namespace curepro {

/// A generated kernel that has failed once, among others.
struct Suspect {
  const Target& target;
  uint64_t seed;
  uint64_t number;
  std::string replay;
  Specimen specimen;
};

/// Turns suspects into findings. Nothing is one until it is shrunk, has failed again alone, and
/// something shows that the expected result is the right one.
class Examiner {
 public:
  struct Setting {
    Targets targets;
    KnownCauses known;
    Subjects suite;  ///< whose detectors name known crashes
    double timeout = 0;
    Notify notify;
  };

  Examiner(Bench& bench, Setting setting) : bench_(bench), setting_(std::move(setting)) {}

  /// Counts it as a hit, if the mistake of a finding gives exactly its wrong results. That takes
  /// no compiler.
  bool explains(const Suspect& suspect);
  /// Returns why it is no finding; empty if it is one, or a hit of one.
  std::string examine(const Suspect& suspect);

  const FindingList& findings() const { return findings_; }

 private:
  Bench& bench_;
  Setting setting_;
  FindingList findings_;
};

}  // namespace curepro
