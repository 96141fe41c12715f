#pragma once

#include <mutex>

#include "workflow/author/soundness.hpp"

namespace curepro {

/// Decides whether a smaller case is as good as the original.
class ReduceTests {
 public:
  /// Measures the original, to know what has to stay as it is.
  ReduceTests(Context& context, ReduceGoal goal);

  /// Looks for a shorter build that still shows the symptom of `candidate`, such as PTX alone.
  void choose_cheapest_step(const Subject& candidate);
  /// One build on the toolkit with the bug, run if the symptom needs it. Several threads may call
  /// it.
  bool may_hold(const Subject& candidate) const { return may_hold(candidate, emit_); }
  /// Every row and control, on both toolkits, and then their programs under the sanitizers.
  bool holds(const Subject& candidate) const;
  const Soundness& soundness() const { return soundness_; }

 private:
  bool may_hold(const Subject& candidate, std::optional<Emit> emit) const;
  Records measure(const Subject& candidate) const;
  bool has_new_flaw(const Observation& seen) const;

  Context& context_;
  ReduceGoal goal_;
  Records original_;
  Soundness soundness_;
  Strings original_flaws_;
  std::optional<Emit> emit_;
  mutable std::mutex gpu_;
};

Records measure_on(Context& context, const Subjects& subjects, const Toolkits& toolkits);

}  // namespace curepro
