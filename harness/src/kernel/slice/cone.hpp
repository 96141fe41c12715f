#pragma once

#include <optional>
#include <set>

#include "kernel/slice/slice.hpp"

namespace curepro::kernel {

/// The values that one slice computes. Any other that they need becomes an input.
struct Cone {
  int root = 0;
  std::set<int> members;
  /// The branches that the root lies behind, the outermost first. Their conditions are members.
  std::vector<Fork> guards;
  bool loads_parameters = false;  ///< so that each thread has another value of them
};

/// Nothing, if it would be too long.
std::optional<Slice> slice_of(const ValueGraph& graph, const Cone& cone);

}  // namespace curepro::kernel
