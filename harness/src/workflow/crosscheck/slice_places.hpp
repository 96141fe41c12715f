#pragma once

#include "workflow/crosscheck/slice_pass.hpp"

namespace curepro {

/// Where a slice was cut.
struct SlicePlace {
  std::string digest;
  size_t fault = 0;  ///< which of its `origins`
  std::string kernel;
  std::string file;  ///< of the source; empty if the PTX has no lines
  int line = 0;
  int ptx_line = 0;
};

using SliceOrigins = std::map<std::string, std::vector<int>>;

/// Cuts the unit again, to find the pass's troubled slices in it. That way no place has to be kept
/// for all those that are right. `origins` says which statements of each are meant.
std::vector<SlicePlace> places_of_troubled(const PtxUnit& unit, const SlicePass& pass,
                                           const SliceOrigins& origins);

}  // namespace curepro
