#pragma once

#include <set>

#include "judge/smallest_set.hpp"
#include "model/history.hpp"
#include "workflow/bisect/split_nvcc.hpp"

namespace curepro {

/// What a search has found among a build's sources.
struct CulpritFacts {
  std::vector<SeenCompile> sources;
  Indexes culprits;
  std::set<fs::path> need_scratch;  ///< sources that include a file which the build generates
  bool has_gpu = false;
  double hang_seconds = 0;  ///< if a hang is the bug
};

/// Gives `result` the `curepro new` that makes a case of the culprits, or a note of why there is
/// none. Where they compile, it takes a program to show the failure, and so the sources of one.
void offer_a_case(const CulpritFacts& facts, Culprits& result);

}  // namespace curepro
