#include "kernel/slice/control_flow.hpp"

#include "util/lists.hpp"

namespace curepro::kernel {
namespace {

bool ends_a_block(const PtxInstruction& instruction) {
  return has(std::array{"bra", "brx", "ret", "exit", "trap"}, instruction.stem());
}

std::vector<FlowBlock> blocks_in_text(const std::vector<PtxInstruction>& code) {
  std::vector<bool> starts(code.size() + 1);
  starts[0] = true;
  for (size_t i = 0; i < code.size(); ++i) {
    if (ends_a_block(code[i])) starts[i + 1] = true;
    if (code[i].target >= 0) starts[code[i].target] = true;
  }
  std::vector<FlowBlock> blocks;
  std::vector<int> block_at(code.size() + 1, -1);
  for (int i = 0; i < std::ssize(code); ++i) {
    if (starts[i]) blocks.push_back({i});
    blocks.back().end = i + 1;
    block_at[i] = static_cast<int>(blocks.size()) - 1;
  }
  for (FlowBlock& block : blocks) {
    const PtxInstruction& last = code[block.end - 1];
    const int target = last.target < 0 ? -1 : block_at[last.target];
    block.next = !ends_a_block(last) || last.is_guarded() ? block_at[block.end] : target;
    if (last.is_guarded() && target != block.next) block.taken = target;
  }
  return blocks;
}

/// What the entry cannot be seen to reach, as the cases of a `brx`, comes after all that it can.
std::vector<int> reverse_postorder(const std::vector<FlowBlock>& blocks) {
  std::vector<int> order;
  std::vector<bool> seen(blocks.size());
  const auto is_new = [&](int block) { return block >= 0 && !seen[block]; };
  for (int root = 0; root < std::ssize(blocks); ++root) {
    if (seen[root]) continue;
    const auto start = std::ssize(order);
    for (std::vector<int> path{root}; !path.empty();) {
      const FlowBlock& block = blocks[path.back()];
      seen[path.back()] = true;
      if (is_new(block.taken) || is_new(block.next)) {
        path.push_back(is_new(block.taken) ? block.taken : block.next);
      } else {
        order.push_back(path.back());
        path.pop_back();
      }
    }
    std::reverse(order.begin() + start, order.end());
  }
  return order;
}

int dominator_of(const FlowBlock& block, const std::vector<FlowBlock>& blocks) {
  if (block.sources.empty()) return -1;
  // From the last, so that many ways out of a long function take one walk up it.
  int common = block.sources.back();
  for (auto source = block.sources.rbegin(); source != block.sources.rend(); ++source) {
    for (int other = *source; other != common;) {
      int& later = other > common ? other : common;
      later = blocks[later].dominator;
    }
  }
  return common;
}

}  // namespace

std::vector<FlowBlock> blocks_of(const PtxFunction& function) {
  const std::vector<FlowBlock> in_text = blocks_in_text(function.instructions);
  std::vector<FlowBlock> blocks;
  std::vector<int> numbers(in_text.size());
  for (const int index : reverse_postorder(in_text)) {
    numbers[index] = static_cast<int>(blocks.size());
    blocks.push_back(in_text[index]);
  }
  for (int here = 0; here < std::ssize(blocks); ++here) {
    FlowBlock& block = blocks[here];
    block.dominator = dominator_of(block, blocks);
    for (int* way : {&block.next, &block.taken}) {
      if (*way < 0) continue;
      *way = numbers[*way];
      if (*way > here) {
        blocks[*way].sources.push_back(here);
      } else {
        blocks[*way].loop_end = here;
      }
    }
  }
  return blocks;
}

}  // namespace curepro::kernel
