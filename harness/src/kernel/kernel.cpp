#include "kernel/kernel.hpp"

#include "util/lists.hpp"

namespace curepro::kernel {
namespace {

/// Which statements can reach an output. Every assignment of a variable that can is kept.
std::vector<bool> live_statements(const Kernel& kernel, std::vector<bool>& used) {
  const std::vector<Statement>& all = kernel.statements;
  std::vector<bool> live(all.size());
  std::vector<bool> read(kernel.arrays.size());
  struct Block {
    std::vector<size_t> marks;
    bool is_live = false;
  };
  std::vector<Block> blocks(1);
  bool shares = false;
  bool stores_later = false;
  // Backwards, which is enough since nothing jumps back.
  for (size_t i = all.size(); i-- > 0;) {
    const Statement& statement = all[i];
    const Action action = statement.action;
    if (action == Action::close_if) blocks.emplace_back();
    if (action == Action::close_if || (action == Action::open_else && blocks.back().is_live))
      blocks.back().marks.push_back(i);
    if (action == Action::open_if) {
      live[i] = blocks.back().is_live;
      for (const size_t mark : blocks.back().marks) live[mark] = live[i];
      blocks.pop_back();
    } else {
      live[i] = action == Action::store || (action == Action::leave && stores_later) ||
                (statement.sets_variable() && used[statement.target]) ||
                (action == Action::put && read[statement.array]) ||
                (action == Action::barrier && shares);
    }
    if (!live[i]) continue;
    blocks.back().is_live = true;
    stores_later = stores_later || action == Action::store;
    if (action == Action::get) read[statement.array] = true;
    if (action == Action::get && kernel.arrays[statement.array].is_shared) shares = true;
    for (size_t k = 0; k < statement.operand_count(); ++k) {
      if (!statement.operands[k].is_constant()) used[statement.operands[k].variable] = true;
    }
  }
  return live;
}

/// Numbers the items of a list anew, in the order in which they are first named.
template <class Item>
class Renumbering {
 public:
  explicit Renumbering(std::vector<Item>& list)
      : old_(std::exchange(list, {})), list_(list), numbers_(old_.size(), -1) {}

  void apply(int& number) {
    if (number < 0) return;
    if (numbers_[number] < 0) {
      numbers_[number] = static_cast<int>(list_.size());
      list_.push_back(old_[number]);
    }
    number = numbers_[number];
  }

 private:
  std::vector<Item> old_;
  std::vector<Item>& list_;
  std::vector<int> numbers_;
};

}  // namespace

size_t Statement::operand_count() const {
  if (action == Action::assign) return op->slots.size();
  if (action == Action::put) return 2;
  return action == Action::store || action == Action::get || action == Action::open_if ? 1 : 0;
}

int Kernel::add_variable(Type type) {
  variables.push_back(type);
  return static_cast<int>(variables.size()) - 1;
}

int Kernel::add_input(Type type, Source source, const Lanes& values) {
  return inputs.emplace_back(Input{add_variable(type), source, std::make_shared<Lanes>(values)})
      .variable;
}

Type Kernel::operand_type(const Statement& statement, size_t index) const {
  if (statement.action == Action::assign) return statement.op->slots[index].type;
  if (statement.action == Action::store) return outputs[statement.target];
  if (statement.action == Action::open_if) return pred;
  return index == 0 ? u32 : arrays[statement.array].type;
}

int Kernel::reach_of(const Statement& statement) const {
  const Array& array = arrays[statement.array];
  const Type element = statement.action == Action::get ? variables[statement.target] : array.type;
  return array.length * size_of(array.type) / size_of(element);
}

bool Kernel::has_type(bool (*test)(Type)) const { return any_of(variables, test); }

bool Kernel::is_on_host() const {
  return language == Language::cpp && !any_of(arrays, std::mem_fn(&Array::is_shared)) &&
         all_of(statements, [](const Statement& statement) {
           return statement.action != Action::assign ||
                  (statement.op->is_on_host && !statement.in_asm);
         });
}

bool Kernel::has_asm() const {
  return language != Language::cpp || any_of(statements, [](const Statement& statement) {
           return statement.action == Action::assign &&
                  (statement.in_asm || statement.op->cpp.empty());
         });
}

int Kernel::least_cuda() const {
  constexpr int first_with_cxx20 = 1200;
  int least = records.empty() ? 0 : first_with_cxx20;
  for (const Statement& statement : statements) {
    if (statement.op != nullptr) least = std::max(least, statement.op->cuda);
  }
  return least;
}

Kernel kernel_of(Records records) {
  Kernel kernel{.threads = 1, .records = std::move(records)};
  kernel.outputs.assign(readings_of(kernel.records).size(), s64);
  return kernel;
}

Kernel tidied(Kernel kernel) {
  if (!kernel.records.empty()) return kernel;
  std::vector<bool> used(kernel.variables.size());
  const std::vector<bool> live = live_statements(kernel, used);
  const std::vector<Statement> all = std::exchange(kernel.statements, {});
  Renumbering variables(kernel.variables);
  Renumbering outputs(kernel.outputs);
  Renumbering arrays(kernel.arrays);
  std::erase_if(kernel.inputs, [&](const Input& input) { return !used[input.variable]; });
  for (Input& input : kernel.inputs) variables.apply(input.variable);
  for (size_t i = 0; i < all.size(); ++i) {
    if (!live[i]) continue;
    Statement& statement = kernel.statements.emplace_back(all[i]);
    for (size_t k = 0; k < statement.operand_count(); ++k)
      variables.apply(statement.operands[k].variable);
    if (statement.sets_variable()) variables.apply(statement.target);
    if (statement.action == Action::store) outputs.apply(statement.target);
    arrays.apply(statement.array);
  }
  return kernel;
}

}  // namespace curepro::kernel
