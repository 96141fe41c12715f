#pragma once

#include "workflow/hunt/bench.hpp"

namespace curepro {

/// What became of a kernel. The last four are failures, and their names are public.
enum class Fate { untried, built, right, wrong_result, crash, hang, rejected };

template <>
struct Names<Fate> {
  static constexpr std::array all{"untried", "built", "right",   "wrong-result",
                                  "crash",   "hang",  "rejected"};
};

struct Attempt {
  Fate fate = Fate::untried;
  StepResult step;    ///< the build that failed
  std::string fault;  ///< of a kernel that gave no results
  std::string ptx;    ///< of a kernel that was built alone
  kernel::Results got;
  kernel::Results want;
  std::vector<kernel::Mismatch> mismatches;

  bool failed() const { return fate >= Fate::wrong_result; }
  bool passed() const { return fate == Fate::built || fate == Fate::right; }
  /// Whether both fail in the same way.
  bool is_like(const Attempt& other) const;
  /// One in which it fails, if that matters.
  int thread() const { return mismatches.empty() ? 0 : mismatches[0].thread; }
};
using Attempts = std::vector<Attempt>;

/// What the kernels have to give. The host compiler is the one to say how a struct is laid out.
std::vector<kernel::Results> true_results(Bench& bench, const HuntTarget& target,
                                          const Kernels& kernels);

/// Runs what was built, where the target has a GPU, and judges each kernel.
Attempts attempts_of(Bench& bench, const HuntTarget& target, const Kernels& kernels,
                     const BuiltKernels& built);

Attempts attempt_all(Bench& bench, const HuntTarget& target, const Kernels& kernels,
                     const BuildSettings& settings);

}  // namespace curepro
