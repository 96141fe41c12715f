#pragma once

#include "workflow/hunt/hunt.hpp"

namespace curepro {

/// Deals the numbers of a hunt's kernels out in batches of one sort, for any number of threads.
/// A large batch spreads the start of a compiler over many kernels, and small ones at the end keep
/// all the threads busy until then.
class Feed {
 public:
  Feed(const HuntScope& scope, const kernel::Generator& generator, int threads, size_t targets);

  /// Empty once the kernels or the time are used up.
  std::vector<uint64_t> next();

 private:
  size_t batch_size(kernel::Sort sort) const;

  HuntScope scope_;
  const kernel::Generator& generator_;
  double threads_;
  double targets_;
  Stopwatch clock_;
  std::mutex mutex_;
  uint64_t next_;
  uint64_t end_ = UINT64_MAX;
  std::array<std::vector<uint64_t>, kernel::sort_count> waiting_;
};

}  // namespace curepro
