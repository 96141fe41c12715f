#pragma once

#include "kernel/slice/slice.hpp"
#include "workflow/hunt/bench.hpp"

namespace curepro {

using kernel::Slice;

/// What became of a slice in all its rounds.
struct SliceResult {
  std::string problem;  ///< why it was not judged
  std::optional<Kernel> wrong_round;
  int wrong_thread = 0;

  bool is_right() const { return problem.empty() && !wrong_round; }
};

/// No hang is being looked for, so a slow build gets all the time that it may need.
inline BuildSettings settings_for_slices(const Remedy& remedy = {}) {
  return {.remedy = remedy, .patience = 5, .second_chance = 60};
}

/// Builds the slices in one file, and runs them if the target has a GPU. Throws GpuStopped.
std::vector<SliceResult> run_slices(Bench& bench, const HuntTarget& target,
                                    const std::vector<Slice>& slices, const Remedy& remedy = {});

}  // namespace curepro
