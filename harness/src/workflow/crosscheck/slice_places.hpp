#pragma once

#include "workflow/crosscheck/slice_pass.hpp"

namespace curepro {

/// Where a slice was cut.
struct SlicePlace {
  std::string digest;
  std::string kernel;
  std::string file;  ///< of the source; empty if the PTX has no lines
  int line = 0;
  int ptx_line = 0;
};

/// Cuts the unit again, to find the pass's troubled slices in it. That way no place has to be kept
/// for all those that are right. `origins` says which statement of each is meant.
std::vector<SlicePlace> places_of_troubled(const PtxUnit& unit, const SlicePass& pass,
                                           const std::map<std::string, int>& origins);

}  // namespace curepro
