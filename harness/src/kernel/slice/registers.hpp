#pragma once

#include <unordered_map>

#include "kernel/slice/value_graph.hpp"

namespace curepro::kernel {

/// The registers that an instruction may write.
std::vector<int> registers_written(const PtxInstruction& instruction);

/// Tells which value a register has in a block, while the blocks are gone through in order. Where
/// branches meet that is a choice, and where a loop or too many branches do, an input.
class Registers {
 public:
  Registers(const PtxFunction& function, ValueGraph& graph);

  int read(int reg, int block);
  void write(int reg, int block, int value);
  /// Whether it has been written before, and will be or is written again.
  bool is_rewritten(int reg) const;
  /// Once all blocks are done: what was written to a register that became an input is a sink.
  void mark_escapes();

 private:
  struct Register {
    int width = 0;
    std::vector<int> blocks;  ///< one for each write, in order
    std::vector<int> values;  ///< that were written so far
    bool escapes = false;
  };

  int at_end_of(int reg, int block);
  int where_ways_meet(int reg, int block);
  int unknown(int reg, int block);
  bool is_written_in(int reg, int first, int last) const;

  ValueGraph& graph_;
  std::vector<Register> registers_;
  std::unordered_map<uint64_t, int> known_;  ///< by register and block
  int steps_left_ = 0;
};

}  // namespace curepro::kernel
