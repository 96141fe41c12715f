#include "kernel/slice/registers.hpp"

#include "util/lists.hpp"

namespace curepro::kernel {
namespace {

/// For one read, so that the time stays linear in the length of a function.
constexpr int most_lookup_steps = 400;
/// The blocks between a branch and the place where its ways meet.
constexpr int widest_choice = 48;

uint64_t key_of_register(int reg, int block) { return static_cast<uint64_t>(reg) << 32 | block; }

}  // namespace

std::vector<int> registers_written(const PtxInstruction& instruction) {
  std::vector<int> written;
  const bool only_reads =
      has(std::array{"bar", "barrier", "brx", "nanosleep"}, instruction.stem()) &&
      !contains(instruction.opcode, ".red");
  if (only_reads || instruction.operands.empty() ||
      instruction.operands[0].shape == PtxShape::address)
    return written;
  for (const PtxTerm& term : instruction.operands[0].terms) {
    if (term.reg >= 0) written.push_back(term.reg);
  }
  return written;
}

Registers::Registers(const PtxFunction& function, ValueGraph& graph) : graph_(graph) {
  for (const int width : function.register_widths) registers_.push_back({width});
  for (const int reg : function.returned) {
    registers_[reg].escapes = true;
    registers_[reg].blocks.push_back(-1);  // the caller's
  }
  for (int block = 0; block < std::ssize(graph.blocks); ++block) {
    for (int i = graph.blocks[block].first; i < graph.blocks[block].end; ++i) {
      for (const int reg : registers_written(function.instructions[i]))
        registers_[reg].blocks.push_back(block);
    }
  }
}

bool Registers::is_rewritten(int reg) const {
  return registers_[reg].blocks.size() > 1 && !registers_[reg].values.empty();
}

void Registers::write(int reg, int block, int value) {
  registers_[reg].values.push_back(value);
  if (registers_[reg].blocks.size() > 1) known_[key_of_register(reg, block)] = value;
}

int Registers::read(int reg, int block) {
  const Register& one = registers_[reg];
  if (one.blocks.size() == 1 && !one.values.empty()) return one.values[0];
  steps_left_ = most_lookup_steps;
  return at_end_of(reg, block);
}

bool Registers::is_written_in(int reg, int first, int last) const {
  const std::vector<int>& blocks = registers_[reg].blocks;
  const auto found = std::ranges::lower_bound(blocks, first);
  return found != blocks.end() && *found <= last;
}

int Registers::unknown(int reg, int block) {
  registers_[reg].escapes = true;
  return graph_.add({.type = type_of_width(registers_[reg].width), .block = block});
}

int Registers::at_end_of(int reg, int block) {
  int value = -1;
  int here = block;
  for (; value < 0;) {
    const FlowBlock& flow = graph_.blocks[here];
    if (const auto found = known_.find(key_of_register(reg, here)); found != known_.end()) {
      value = found->second;
    } else if (--steps_left_ < 0 || flow.dominator < 0 || is_written_in(reg, here, flow.loop_end)) {
      value = unknown(reg, here);
    } else if (flow.sources.size() > 1 && is_written_in(reg, flow.dominator + 1, here - 1)) {
      value = where_ways_meet(reg, here);
    } else {
      here = flow.dominator;
    }
  }
  return known_[key_of_register(reg, here)] = known_[key_of_register(reg, block)] = value;
}

int Registers::where_ways_meet(int reg, int block) {
  const int top = graph_.blocks[block].dominator;
  if (block - top > widest_choice) return unknown(reg, block);
  // For each block between: what the register will be here, or -1 if no way leads from there.
  std::vector<int> coming(block - top, -1);
  for (int from = block - 1; from >= top; --from) {
    const auto along = [&](int way) {
      if (way == block) return at_end_of(reg, from);
      return way > from && way < block ? coming[way - top] : -1;
    };
    int if_taken = along(graph_.blocks[from].taken);
    int if_not = along(graph_.blocks[from].next);
    const Fork& fork = graph_.forks[from];
    coming[from - top] = std::max(if_taken, if_not);
    if (std::min(if_taken, if_not) < 0 || if_taken == if_not) continue;
    if (!fork.is_taken_if) std::swap(if_taken, if_not);
    const Type type = graph_.values[if_taken].type;
    coming[from - top] =
        graph_.add({.kind = Value::Kind::choice,
                    .type = is_real(type) ? type : graph_.values[if_not].type,
                    .operands = {Operand{fork.condition}, Operand{if_taken}, Operand{if_not}},
                    .instruction = graph_.blocks[from].end - 1,
                    .block = from,
                    .time = fork.time});
  }
  return coming[0];
}

void Registers::mark_escapes() {
  for (const Register& one : registers_) {
    if (!one.escapes) continue;
    for (const int value : one.values) graph_.values[value].is_sink = true;
  }
}

}  // namespace curepro::kernel
