// One operation alone, which tests the table against a GPU or a host compiler.
#include "kernel/generate/compose.hpp"

namespace curepro::kernel {
namespace {

/// For one thread. After many tries in vain, small numbers, which suit every operation.
Word loaded_value(Random& random, Type type, Use use, int attempt) {
  if (use == Use::amount || use == Use::lane) return random.below(random.percent(90) ? 70 : 300);
  if (use == Use::selector) return random.bits() & (attempt % 2 == 0 ? 0xffff : 0x7777);
  return attempt < 30 || is_real(type) ? edge_value(random, type) : random.between(1, 7);
}

}  // namespace

Kernel kernel_for(const Operation& op, const Menu& menu, const Recipe& recipe, Random& random) {
  Writer writer(menu, recipe, random);
  Kernel& kernel = writer.kernel();
  Statement statement{.action = Action::assign, .op = &op};
  for (size_t i = 0; i < op.slots.size(); ++i) {
    const Slot& slot = op.slots[i];
    statement.operands[i] = slot.use == Use::truth_table
                                ? Operand::fixed(random.below(256))
                                : Operand{is_plain(slot.type) ? writer.new_input(slot.type)
                                                              : writer.any_variable(slot.type)};
  }
  // The writer would refuse the operation for one undefined thread, so each gets its own inputs
  // here.
  statement.target = kernel.add_variable(op.result);
  kernel.statements.push_back(statement);
  std::vector<Lanes> inputs;
  for (const Input& input : kernel.inputs) inputs.push_back(*input.values);
  Kernel alone = kernel;
  alone.threads = op.crosses_lanes() ? warp_size : 1;
  for (int thread = 0; thread < most_threads; ++thread) {
    for (int attempt = 0; attempt < 200; ++attempt) {
      for (size_t i = 0; i < inputs.size(); ++i) {
        const auto place =
            std::ranges::find(statement.operands, Operand{kernel.inputs[i].variable}) -
            statement.operands.begin();
        const Use use = place < std::ssize(op.slots) ? op.slots[place].use : Use::value;
        // At first the writer's own value, which may be an infinity or a NaN.
        if (attempt > 0 || use != Use::value)
          inputs[i][thread] =
              loaded_value(random, kernel.variables[kernel.inputs[i].variable], use, attempt);
        Lanes same;
        same.fill(inputs[i][thread]);
        alone.inputs[i].values = std::make_shared<Lanes>(same);
      }
      if (evaluate(alone)) break;
    }
  }
  for (size_t i = 0; i < inputs.size(); ++i)
    kernel.inputs[i].values = std::make_shared<Lanes>(inputs[i]);
  const auto store = [&](const auto& again, int variable) -> void {
    const Type type = kernel.variables[variable];
    if (is_plain(type)) {
      kernel.outputs.push_back(type);
      kernel.statements.push_back({Action::store,
                                   static_cast<int>(kernel.outputs.size()) - 1,
                                   nullptr,
                                   {Operand{variable}}});
      return;
    }
    const Type wider = type == pred ? u32 : (type == f16x2 ? f16 : (type == bf16x2 ? bf16 : f32));
    for (const Operation* way : menu.conversions(type, wider)) {
      kernel.statements.push_back(
          {Action::assign, kernel.add_variable(way->result), way, {Operand{variable}}});
      again(again, kernel.statements.back().target);
    }
  };
  store(store, statement.target);
  return tidied(std::move(kernel));
}

}  // namespace curepro::kernel
