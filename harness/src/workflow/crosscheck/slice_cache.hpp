#pragma once

#include <unordered_set>

#include "workflow/hunt/bench.hpp"

namespace curepro {

/// The digests of the slices that this curepro has seen to be right with one ptxas, its flags, and
/// one model of GPU and driver. Losing it only costs time.
class SliceCache {
 public:
  /// With no `folder` it keeps nothing.
  SliceCache(const fs::path& folder, const HuntTarget& target, bool starts_empty);

  bool has(const std::string& digest) const { return known_.contains(digest); }
  /// For later runs. Any number of threads and processes may call it.
  void add(const Strings& digests) const;

 private:
  fs::path file_;
  std::unordered_set<std::string> known_;
};

}  // namespace curepro
