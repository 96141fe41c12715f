#pragma once

#include "workflow/project/outcome.hpp"

namespace curepro {

/// A kernel that an upgrade changes alike in all of `files`.
struct KernelChange {
  KernelFigures before;
  KernelFigures after;
  Strings files;
};

/// What an upgrade does to the files that build with both toolkits.
struct ResourceChanges {
  size_t files = 0;
  size_t kernels = 0;  ///< those that both toolkits make, once for each architecture
  size_t provisional = 0;
  std::vector<KernelChange> hurt;    ///< the worst first
  std::vector<KernelChange> helped;  ///< the best first
  std::vector<KernelChange> gone;    ///< with only `before`
  std::vector<KernelChange> added;   ///< with only `after`
  /// Before and after. Each is a sum, but for the memory, which is the most.
  std::map<Metric, std::pair<double, double>> totals;
};

ResourceChanges compare_resources(const std::vector<FileOutcome>& files);

}  // namespace curepro
