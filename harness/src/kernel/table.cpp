#include "kernel/table.hpp"

#include <algorithm>

namespace curepro::kernel {

void OperationTable::stem(Feature feature, std::string name, int weight) {
  pattern_ = {.stem = std::move(name), .feature = feature, .weight = weight};
}

OperationTable& OperationTable::add(std::string name, Type result, std::vector<Slot> slots,
                                    Meaning meaning) {
  Operation& op = rows_.emplace_back(pattern_);
  op.name = std::move(name);
  op.result = result;
  op.slots = std::move(slots);
  op.meaning = meaning;
  return !op.slots.empty() && width_of(op.slots[0].type) == 8 ? *this : opcode(op.name);
}

OperationTable& OperationTable::plain(std::string expression) {
  rows_.back().is_on_host = !expression.empty();
  rows_.back().cpp = std::move(expression);
  return *this;
}

OperationTable& OperationTable::cuda(std::string expression) {
  rows_.back().is_on_host = false;
  rows_.back().cpp = std::move(expression);
  return *this;
}

OperationTable& OperationTable::calls(const std::string& function) {
  return cuda(function.empty() ? "" : function + "(" + operands() + ")");
}

OperationTable& OperationTable::ptx(std::string instructions) {
  rows_.back().ptx = std::move(instructions);
  return *this;
}

OperationTable& OperationTable::opcode(const std::string& name) {
  return ptx(name + " $r, " + operands());
}

OperationTable& OperationTable::mode(int value) {
  rows_.back().mode = value;
  return *this;
}

OperationTable& OperationTable::since(int arch, int cuda) {
  rows_.back().arch = arch;
  rows_.back().cuda = cuda;
  return *this;
}

OperationTable& OperationTable::only_in_slices() {
  rows_.back().is_drawn = false;
  return *this;
}

OperationTable& OperationTable::respell(Operation model, const std::string& name) {
  model.name = name;
  rows_.push_back(std::move(model));
  return opcode(name);
}

int OperationTable::rank_of(const std::string& name) const {
  return static_cast<int>(std::ranges::find(rows_, name, &Operation::name) - rows_.begin());
}

std::string OperationTable::operands() const {
  Strings operands;
  for (size_t i = 0; i < rows_.back().slots.size(); ++i) operands.push_back(fmt::format("${}", i));
  return join(operands, ", ");
}

std::string bits_name(Type type) {
  return is_integer(type) ? fmt::format("b{}", width_of(type)) : ptx_name(type);
}

std::string register_name(Type type) {
  if (type == Type::pred || is_real(type)) return ptx_name(type);
  return fmt::format("b{}", std::max(width_of(type), 16));
}

}  // namespace curepro::kernel
