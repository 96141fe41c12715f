// From a cone of values to a kernel.
#include "kernel/slice/cone.hpp"

#include "util/hash.hpp"
#include "util/lists.hpp"

namespace curepro::kernel {
namespace {

/// A value that two branches need is computed in each, so nested ones can multiply.
constexpr size_t most_slice_statements = 200;

/// The type of a variable that can be loaded, stored, and assigned twice.
Type plain_form_of(Type type) {
  if (type == pred) return u32;
  return is_plain(type) ? type : type_of_width(width_of(type));
}

class SliceWriter {
 public:
  SliceWriter(const ValueGraph& graph, const Cone& cone) : graph_(graph), cone_(cone) {}

  std::optional<Slice> slice() && {
    for (const Fork& guard : cone_.guards) {
      const Operand condition = as({guard.condition}, pred);
      write_what_precedes(cone_.root, guard.time);
      add({.action = Action::open_if, .operands = {condition}, .negated = !guard.is_taken_if});
    }
    const Type type = plain_form_of(graph_.values[cone_.root].type);
    kernel().outputs = {type};
    add({Action::store, 0, nullptr, {as({cone_.root}, type)}});
    for (size_t i = 0; i < cone_.guards.size(); ++i) add({Action::close_if});
    if (is_too_long()) return std::nullopt;
    return std::move(slice_);
  }

 private:
  Kernel& kernel() { return slice_.kernel; }
  bool is_too_long() { return kernel().statements.size() > most_slice_statements; }
  void add(const Statement& statement) { kernel().statements.push_back(statement); }

  int origin_of(const Value& value) {
    if (value.instruction < 0) return -1;
    slice_.instructions.push_back(value.instruction);
    return static_cast<int>(slice_.instructions.size()) - 1;
  }

  Operand apply(const Operation& op, const std::array<Operand, most_operands>& operands,
                int origin = -1) {
    const int variable = kernel().add_variable(op.result);
    add({.action = Action::assign,
         .target = variable,
         .op = &op,
         .operands = operands,
         .origin = origin});
    return {variable};
  }

  /// The same bits as another type. A condition is 0 or 1.
  Operand cast(Operand variable, Type to) {
    const Type from = kernel().variables[variable.variable];
    if (storage_of(from) == storage_of(to)) return variable;
    if (from == pred) return apply(operation_named("cvt.u32.pred"), {variable});
    if (to == pred) return apply(operation_named("setp.ne.u32"), {variable, Operand::fixed(0)});
    if (!is_integer(from))
      return cast(apply(operation_named("bits." + ptx_name(from)), {variable}), to);
    return apply(operation_named(ptx_name(to) + ".bits"), {variable});
  }

  int input_for(int index, Type wanted) {
    static const Lanes no_values{};
    const Value& value = graph_.values[index];
    const auto [found, is_new] = inputs_.try_emplace(index);
    if (!is_new) return found->second;
    // The first use says what a load is of, since cicc loads all as bits.
    const Type holds =
        is_integer(value.type) && width_of(wanted) == width_of(value.type) ? wanted : value.type;
    SliceInput& input = slice_.inputs.emplace_back(SliceInput{holds});
    if (value.range >= 0) input.range = graph_.ranges[value.range];
    if (holds == pred) input.range.most = 1;
    return found->second = kernel().add_input(
               plain_form_of(holds),
               value.is_uniform && !cone_.loads_parameters ? Source::parameter : Source::load,
               no_values);
  }

  bool is_at_hand(int index) const {
    return !cone_.members.contains(index) || held_.contains(index);
  }

  Operand as(Operand operand, Slot slot) {
    if (operand.is_constant()) {
      if (slot.takes(operand.constant)) return operand;
      return cast(apply(copy_of(plain_form_of(slot.type)), {operand}), slot.type);
    }
    const int index = operand.variable;
    if (!cone_.members.contains(index)) return cast({input_for(index, slot.type)}, slot.type);
    return cast({variable_for(index)}, slot.type);
  }

  int variable_for(int index) {
    if (const auto found = held_.find(index); found != held_.end()) return found->second;
    const Value& value = graph_.values[index];
    if (is_too_long()) return kernel().add_variable(value.type);
    const Operand made =
        value.kind == Value::Kind::choice ? write_choice(value) : write_operation(value);
    return held_[index] = made.variable;
  }

  Operand write_operation(const Value& value) {
    std::array<Operand, most_operands> operands{};
    for (size_t i = 0; i < value.operand_count(); ++i)
      operands.at(i) = as(value.operands.at(i), value.op->slots[i]);
    return apply(*value.op, operands, origin_of(value));
  }

  /// What the function computes before a branch stays before it.
  void write_what_precedes(int index, int time) {
    std::set<int> seen;
    for (std::vector<int> waiting{index}; !waiting.empty();) {
      const int next = waiting.back();
      waiting.pop_back();
      if (is_at_hand(next) || !seen.insert(next).second) continue;
      const Value& value = graph_.values[next];
      if (value.time < time) variable_for(next);
      for (size_t i = 0; i < value.operand_count() && value.time >= time; ++i)
        waiting.push_back(value.operands.at(i).variable);
    }
  }

  void write_arm(int target, Operand arm) {
    const std::map<int, int> outside = held_;
    const Type type = kernel().variables[target];
    add({Action::assign, target, &copy_of(type), {as(arm, type)}});
    held_ = outside;
  }

  Operand write_choice(const Value& value) {
    const Operand condition = as(value.operands[0], pred);
    Operand first = value.operands[1];
    Operand second = value.operands[2];
    write_what_precedes(first.variable, value.time);
    write_what_precedes(second.variable, value.time);
    const bool negated = is_at_hand(first.variable) && !is_at_hand(second.variable);
    if (negated) std::swap(first, second);
    const bool has_else = !is_at_hand(second.variable);
    const Type type = plain_form_of(value.type);
    const Operand result = apply(copy_of(type), {as(has_else ? Operand::fixed(0) : second, type)});
    add({.action = Action::open_if,
         .operands = {condition},
         .negated = negated,
         .predicated = value.is_predicated,
         .origin = origin_of(value)});
    write_arm(result.variable, first);
    if (has_else) {
      add({Action::open_else});
      write_arm(result.variable, second);
    }
    add({Action::close_if});
    return value.type == pred ? cast(result, pred) : result;
  }

  const ValueGraph& graph_;
  const Cone& cone_;
  Slice slice_{{.language = Language::ptx}};
  std::map<int, int> inputs_;
  std::map<int, int> held_;  ///< the variables of the members that are in scope
};

}  // namespace

std::optional<Slice> slice_of(const ValueGraph& graph, const Cone& cone) {
  std::optional<Slice> slice = SliceWriter(graph, cone).slice();
  if (slice) slice->kernel = tidied(std::move(slice->kernel));
  return slice;
}

std::optional<Slice> without_operation(Slice slice, int origin) {
  Kernel& kernel = slice.kernel;
  Statement* gone = first_where(kernel.statements, [&](const Statement& statement) {
    return statement.origin == origin && statement.action == Action::assign;
  });
  if (gone == nullptr) return std::nullopt;
  const Type type = kernel.variables[gone->target];
  slice.inputs.push_back({type, {.most = type == pred ? 1 : ~Word{0}}});
  const Operand loaded{kernel.add_input(plain_form_of(type), Source::load, {})};
  const Operation* op =
      is_plain(type) ? &copy_of(type)
                     : &operation_named(type == pred ? "setp.ne.u32" : ptx_name(type) + ".bits");
  *gone = {Action::assign, gone->target, op, {loaded, Operand::fixed(0)}};
  Slice rest{tidied(kernel), {}, slice.instructions};
  for (const Input& kept : rest.kernel.inputs)
    rest.inputs.push_back(slice.inputs.at(
        std::ranges::find(kernel.inputs, kept.values, &Input::values) - kernel.inputs.begin()));
  return rest;
}

std::string Slice::digest() const {
  std::vector<Word> words{static_cast<Word>(kernel.outputs[0]), inputs.size()};
  for (size_t i = 0; i < inputs.size(); ++i) {
    append(words, {static_cast<Word>(inputs[i].holds), static_cast<Word>(kernel.inputs[i].source),
                   inputs[i].range.least, inputs[i].range.most});
  }
  for (const Statement& statement : kernel.statements) {
    append(words, {static_cast<Word>(statement.action) * 4 + (statement.negated ? 2 : 0) +
                       (statement.predicated ? 1 : 0),
                   static_cast<Word>(statement.target), static_cast<Word>(statement.origin),
                   statement.op == nullptr ? 0 : statement.op->rank()});
    for (size_t i = 0; i < statement.operand_count(); ++i)
      append(words,
             {static_cast<Word>(statement.operands[i].variable), statement.operands[i].constant});
  }
  return hash_text({reinterpret_cast<const char*>(words.data()), words.size() * sizeof(Word)})
      .substr(0, 32);
}

}  // namespace curepro::kernel
