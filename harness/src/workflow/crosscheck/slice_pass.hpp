#pragma once

#include "util/notify.hpp"
#include "workflow/crosscheck/ptx_unit.hpp"
#include "workflow/crosscheck/slice_cache.hpp"
#include "workflow/crosscheck/slice_run.hpp"

namespace curepro {

struct SliceCounts {
  size_t functions = 0;
  size_t instructions = 0;
  size_t checked = 0;  ///< instructions that are in a slice
  size_t slices = 0;
  size_t distinct = 0;
  size_t cached = 0;  ///< of the distinct ones
};

struct TroubledSlice {
  Slice slice;
  SliceResult result;
};

/// What came of cutting and running all the slices of some units, with one target.
struct SlicePass {
  SliceCounts counts;
  std::vector<size_t> checked;  ///< instructions, for each unit
  Strings damage;               ///< for each unit: why it could not be read to its end
  std::map<std::string, TroubledSlice> troubled;  ///< by digest
  std::unordered_set<std::string> unexercised;
};

/// Holds only a few functions and batches at a time. `on_distinct` may be called from any thread.
/// Throws GpuStopped.
SlicePass pass_over_slices(
    Bench& bench, const HuntTarget& target, const std::vector<PtxUnit>& units,
    const SliceCache& cache, int threads, const Notify& notify,
    const std::function<void(const std::string&, const Slice&)>& on_distinct);

}  // namespace curepro
