#pragma once

#include "util/notify.hpp"
#include "workflow/hunt/study.hpp"

namespace curepro {

/// A kernel that has failed once, among others.
struct Suspect {
  const HuntTarget* target = nullptr;
  uint64_t seed = 0;
  uint64_t number = 0;
  std::string replay;
  Specimen specimen;
  Causes causes;    ///< as far as they show before it is shrunk
  size_t size = 0;  ///< of the part that is wrong
  size_t hits = 1;  ///< none, once it is counted and is kept only for the sake of a better kernel
  std::string cause_in_slice;  ///< as a Study has it
};

Causes causes_shown_by(const Specimen& specimen);

constexpr std::string_view not_shrunk = "the hunt ended before it was shrunk";

/// Turns suspects into findings. Nothing is one until it is shrunk, has failed again alone, and
/// something shows that the expected result is the right one.
class Examiner {
 public:
  struct Setting {
    HuntTargets targets;
    KnownCauses known;
    Subjects suite;  ///< whose detectors name known crashes
    double timeout = 0;
    Notify notify;
  };

  Examiner(Bench& bench, Setting setting) : bench_(bench), setting_(std::move(setting)) {}

  /// Counts it as a hit, if the mistake of a finding gives its wrong results. That takes no
  /// compiler. Returns whether nothing more is wanted of it.
  bool settles(Suspect& suspect);
  /// Returns why it is no finding; empty if it is one, or a hit of one.
  std::string examine(Suspect suspect, const std::function<bool()>& is_overdue);

  const FindingList& findings() const { return findings_; }

 private:
  bool wants_more_of(const Suspect& suspect, size_t finding);

  Bench& bench_;
  Setting setting_;
  FindingList findings_;
};

}  // namespace curepro
