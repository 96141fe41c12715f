#pragma once

#include "kernel/ptx_reader.hpp"

namespace curepro::kernel {

/// Instructions that are entered only at the first, and left only at the last.
struct FlowBlock {
  int first = 0;
  int end = 0;
  /// Where it goes on, and where its branch goes if that is guarded. -1 for nowhere.
  int next = -1;
  int taken = -1;
  std::vector<int> sources;  ///< the earlier blocks that lead here
  int dominator = -1;        ///< the last block that every way here goes through
  int loop_end = -1;         ///< the last block that leads back here, if any does
};

/// In an order in which only a loop leads back. That need not be the order of the text.
std::vector<FlowBlock> blocks_of(const PtxFunction& function);

}  // namespace curepro::kernel
