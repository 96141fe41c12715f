#pragma once

#include <atomic>

#include "kernel/generate/generator.hpp"
#include "util/interrupt.hpp"
#include "workflow/hunt/hunt_report.hpp"
#include "workflow/hunt/suspect_queue.hpp"
#include "workflow/remote/shard.hpp"

namespace curepro {

/// Which kernels a hunt tries.
struct HuntScope {
  uint64_t seed = 0;
  Strings features;  ///< all, if there are none
  bool each_operation = false;
  uint64_t first = 0;
  std::optional<uint64_t> count;  ///< from `first` on, in all shards together
  std::optional<double> seconds;
  Shard shard;

  /// Throws Error at a feature that there is not.
  kernel::Generator generator(const std::string& arch) const;
  /// The arguments that choose this list of kernels, and no part of it.
  Strings arguments() const;
};

/// Some kernels of one sort, by their numbers.
struct Batch {
  std::vector<uint64_t> numbers;
  Kernels kernels;
};

/// Judges batches, and examines their failures. Any number of threads can use it.
class Hunter {
 public:
  Hunter(Bench& bench, HuntScope scope, const Examiner::Setting& setting);

  /// Builds those that the target can, which `batch` is cut down to.
  BuiltKernels build(const HuntTarget& target, Batch& batch);
  void judge(const HuntTarget& target, const Batch& batch, const BuiltKernels& built);
  /// Calls `work` on `threads` threads until it returns false. A failure or an interrupt ends
  /// that early, and goes into the report.
  HuntReport keep_going(int threads, const std::function<bool()>& work);

 private:
  void work_on(const std::function<bool()>& work);
  bool examine_next(bool has_other_work);
  void give_up_on(const Suspect& suspect, std::string_view why);
  void show_progress();

  Bench& bench_;
  HuntScope scope_;
  Notify notify_;
  double timeout_;
  Examiner examiner_;
  Stopwatch clock_;
  std::atomic<bool> is_ending_ = false;
  std::mutex mutex_;
  HuntReport report_;
  SuspectQueue suspects_;
  double examining_seconds_ = 0;
  int examining_ = 0;
  int threads_ = 1;
  std::atomic<int> working_ = 0;  ///< threads that may still bring suspects
};

/// Sees each batch once it is built. If it returns false, the hunt ends.
using OnBuilt = std::function<bool(const HuntTarget&, const Batch&, const BuiltKernels&)>;

/// Every target of one architecture gets the same kernels.
HuntReport hunt(Bench& bench, const HuntScope& scope, const Examiner::Setting& setting, int threads,
                const OnBuilt& on_built = {});

}  // namespace curepro
