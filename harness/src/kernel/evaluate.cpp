#include "kernel/evaluate.hpp"

#include <cmath>

#include "kernel/real.hpp"

namespace curepro::kernel {

Evaluator::Evaluator(const Kernel& kernel, OnUndefined on_undefined)
    : kernel_(kernel),
      on_undefined_(on_undefined),
      active_(~Threads() >> (most_threads - kernel.threads)) {}

Lanes& Evaluator::variable(int index) {
  if (variables_.size() < kernel_.variables.size()) variables_.resize(kernel_.variables.size());
  for (; inputs_read_ < kernel_.inputs.size(); ++inputs_read_) {
    const Input& input = kernel_.inputs[inputs_read_];
    Lanes& lanes = variables_[input.variable] = *input.values;
    if (input.is_uniform()) lanes.fill(input.value(0));
  }
  return variables_[index];
}

const Lanes& Evaluator::values(int index) { return variable(index); }

Lanes Evaluator::lanes_of(const Operand& operand) {
  if (!operand.is_constant()) return variable(operand.variable);
  Lanes lanes;
  lanes.fill(operand.constant);
  return lanes;
}

void Evaluator::assign(int index, const Lanes& values) {
  Lanes& lanes = variable(index);
  if (active_.all()) {
    lanes = values;
    return;
  }
  for (int thread = 0; thread < kernel_.threads; ++thread) {
    if (active_[thread]) lanes[thread] = values[thread];
  }
}

std::optional<Lanes> Evaluator::computed(const Statement& statement) {
  const Operation& op = *statement.op;
  static const Lanes zeros{};
  std::array<Lanes, most_operands> constants;
  std::array<const Word*, most_operands> words{zeros.data(), zeros.data(), zeros.data(),
                                               zeros.data()};
  std::array<Word, most_operands> signs{};
  for (size_t i = 0; i < op.slots.size(); ++i) {
    const Operand& operand = statement.operands[i];
    if (operand.is_constant()) constants[i].fill(operand.constant);
    words[i] = (operand.is_constant() ? constants[i] : variable(operand.variable)).data();
    if (is_signed(op.slots[i].type)) signs[i] = Word{1} << (width_of(op.slots[i].type) - 1);
  }
  const Word mask = low_bits(width_of(op.result));
  Lanes result{};
  Call call{.op = op, .threads = kernel_.threads};
  for (int thread = 0; thread < kernel_.threads; ++thread) {
    if (!active_[thread]) continue;
    call.a = Exact{words[0][thread] ^ signs[0]} - signs[0];
    call.b = Exact{words[1][thread] ^ signs[1]} - signs[1];
    call.c = Exact{words[2][thread] ^ signs[2]} - signs[2];
    call.d = Exact{words[3][thread] ^ signs[3]} - signs[3];
    call.thread = thread;
    call.warp = words[0] + (thread - thread % warp_size);
    result[thread] = static_cast<Word>(op.meaning(call)) & mask;
    if (std::exchange(call.defined, true)) continue;
    if (on_undefined_ == OnUndefined::fail) return std::nullopt;
    undefined_.set(thread);
  }
  return result;
}

/// Null if the access races with one since the last barrier.
Evaluator::Memory* Evaluator::memory_for(const Statement& statement) {
  memories_.resize(kernel_.arrays.size());
  const Array& array = kernel_.arrays[statement.array];
  Memory& memory = memories_[statement.array];
  if (!array.is_shared) {
    memory.local.resize(array.length);
    return &memory;
  }
  memory.shared.resize(array.length);
  const Statement& last = memory.last_use;
  const bool commutes = last.action == statement.action && last.op == statement.op &&
                        (last.action == Action::get || last.op != nullptr);
  return last.action == Action::none || commutes ? &memory : nullptr;
}

std::optional<Lanes> Evaluator::fetched(const Statement& statement) {
  const Memory* memory = memory_for(statement);
  if (memory == nullptr) return std::nullopt;
  const int reach = kernel_.reach_of(statement);
  const int parts = reach / kernel_.arrays[statement.array].length;
  const int width = width_of(kernel_.variables[statement.target]);
  Lanes lanes = lanes_of(statement.operands[0]);
  for (int thread = 0; thread < kernel_.threads; ++thread) {
    if (!active_[thread]) continue;
    const Word index = lanes[thread] & (reach - 1);
    const std::optional<Word> element = memory->shared.empty()
                                            ? memory->local[index / parts][thread]
                                            : memory->shared[index / parts];
    if (!element) return std::nullopt;
    lanes[thread] = *element >> (index % parts * width) & low_bits(width);
  }
  return lanes;
}

bool Evaluator::put(const Statement& statement) {
  Memory* memory = memory_for(statement);
  if (memory == nullptr) return false;
  const Type type = kernel_.arrays[statement.array].type;
  const Lanes indexes = lanes_of(statement.operands[0]);
  const Lanes values = lanes_of(statement.operands[1]);
  const Operation& combine = statement.op != nullptr ? *statement.op : copy_of(type);
  std::vector<bool> written(memory->shared.size());
  for (int thread = 0; thread < kernel_.threads; ++thread) {
    if (!active_[thread]) continue;
    const Word index = indexes[thread] & (kernel_.reach_of(statement) - 1);
    if (memory->shared.empty()) {
      memory->local[index][thread] = values[thread];
      continue;
    }
    std::optional<Word>& element = memory->shared[index];
    if (statement.op == nullptr ? written[index] : !element) return false;
    written[index] = true;
    Call update{combine, number_of(values[thread], type), number_of(element.value_or(0), type)};
    element = static_cast<Word>(update.op.meaning(update)) & low_bits(width_of(type));
  }
  return true;
}

void Evaluator::steer(const Statement& statement) {
  if (statement.action == Action::open_if) {
    const Lanes& condition = variable(statement.operands[0].variable);
    Threads taken;
    for (int thread = 0; thread < kernel_.threads; ++thread)
      taken[thread] = (condition[thread] != 0) != statement.negated;
    branches_.push_back({active_, active_ & ~taken});
    active_ &= taken;
  } else if (statement.action == Action::open_else) {
    active_ = branches_.back().others;
  } else if (statement.action == Action::close_if) {
    active_ = branches_.back().outside & ~gone_;
    branches_.pop_back();
  } else if (statement.action == Action::leave) {
    gone_ |= std::exchange(active_, {});
  }
}

std::optional<Lanes> Evaluator::value_of(const Statement& statement) {
  return statement.action == Action::assign ? computed(statement) : fetched(statement);
}

bool Evaluator::step(const Statement& statement) {
  if (statement.sets_variable()) {
    const std::optional<Lanes> value = value_of(statement);
    if (!value) return false;
    assign(statement.target, *value);
  } else if (statement.action == Action::put) {
    if (!put(statement)) return false;
  } else if (statement.action == Action::store) {
    outputs_.resize(kernel_.outputs.size());
    const Lanes value = lanes_of(statement.operands[0]);
    for (int thread = 0; thread < kernel_.threads; ++thread) {
      if (active_[thread]) outputs_[statement.target][thread] = value[thread];
    }
  } else if (statement.action == Action::barrier) {
    for (Memory& memory : memories_) memory.last_use = {};
  } else {
    steer(statement);
  }
  if (statement.array >= 0) memories_[statement.array].last_use = statement;
  return true;
}

Results Evaluator::results() && {
  outputs_.resize(kernel_.outputs.size());
  return std::move(outputs_);
}

std::optional<Results> evaluate(const Kernel& kernel) {
  Evaluator evaluator(kernel);
  for (const Statement& statement : kernel.statements) {
    if (!evaluator.step(statement)) return std::nullopt;
  }
  return std::move(evaluator).results();
}

std::vector<Mismatch> mismatches(const Kernel& kernel, const Results& got, const Results& want) {
  std::vector<Mismatch> found;
  if (got == want) return found;
  for (int thread = 0; thread < kernel.threads; ++thread) {
    for (size_t output = 0; output < kernel.outputs.size(); ++output) {
      const Type type = kernel.outputs[output];
      const auto is_nan = [&](const Results& results) {
        return is_real(type) && std::isnan(real_of(results[output][thread], type));
      };
      if (got[output][thread] == want[output][thread] || (is_nan(got) && is_nan(want))) continue;
      found.push_back({thread, output});
      break;
    }
  }
  return found;
}

}  // namespace curepro::kernel
