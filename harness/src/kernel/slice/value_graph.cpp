// From PTX instructions to the table's operations.
#include "kernel/slice/value_graph.hpp"

#include <bit>

#include "kernel/ptx_opcodes.hpp"
#include "kernel/slice/registers.hpp"
#include "kernel/table.hpp"
#include "util/lists.hpp"

namespace curepro::kernel {
namespace {

/// The special registers that the table lacks, or has one value for, and whose range is known.
std::optional<InputRange> range_of_special(const std::string& name) {
  const Word most_blocks = name.ends_with(".x") ? low_bits(31) : low_bits(16);
  const Word most_in_block = name.ends_with(".z") ? 64 : 1024;
  if (name.starts_with("%ctaid.")) return InputRange{name, 0, most_blocks - 1};
  if (name.starts_with("%nctaid.")) return InputRange{name, 1, most_blocks};
  if (name.starts_with("%ntid.")) return InputRange{name, 1, most_in_block};
  if (name.starts_with("%tid.")) return InputRange{name, 0, most_in_block - 1};
  return std::nullopt;
}

bool is_usable_width(int width) {
  return width == 1 || (width >= 8 && width <= 64 && std::has_single_bit(unsigned(width)));
}

class Lifter {
 public:
  Lifter(const PtxFunction& function, ValueGraph& graph)
      : function_(function), graph_(graph), registers_(function, graph) {}

  void lift_all() {
    for (block_ = 0; block_ < std::ssize(graph_.blocks); ++block_) {
      carry_.reset();
      for (index_ = graph_.blocks[block_].first; index_ < graph_.blocks[block_].end; ++index_)
        lift(function_.instructions[index_]);
    }
    registers_.mark_escapes();
  }

 private:
  struct Decoded {
    Opcode opcode;  ///< without what `combine` and `sets_carry` say
    const Operation* op = nullptr;
    std::string combine;  ///< the "and" of setp.lt.and.s32
    bool sets_carry = false;
  };
  /// The instruction that last set the carry flag.
  struct Carry {
    std::string kind;  ///< "add", "sub", "mad.lo" or "mad.hi"
    Type type;
    std::vector<Operand> operands;
    std::pair<int, bool> guard;
  };

  const Decoded& decoded(const std::string& text) {
    if (const auto found = opcodes_.find(text); found != opcodes_.end()) return found->second;
    Decoded one{Opcode(text)};
    for (const char* word : {"and", "or", "xor"}) {
      if (one.opcode.stem == "setp" && one.opcode.take(word)) one.combine = word;
    }
    one.sets_carry = one.opcode.take("cc");
    one.op = one.opcode.operation();
    return opcodes_.emplace(text, std::move(one)).first->second;
  }

  int width_in(const PtxTerm& term) const {
    const int width = term.reg < 0 ? 0 : function_.register_widths[term.reg];
    return is_usable_width(width) && term.text.empty() ? width : 0;
  }

  int add_input(Type type) { return graph_.add({.type = type, .block = block_}); }

  int add_operation(const Operation& op, const std::vector<Operand>& operands, bool is_own) {
    Value value{.kind = Value::Kind::operation,
                .type = op.result,
                .op = &op,
                .instruction = is_own ? index_ : -1,
                .block = block_,
                .time = time_ + 1};
    std::ranges::copy(operands, value.operands.begin());
    const int added = graph_.add(value);
    if (is_own) graph_.results[index_] = added;
    return added;
  }

  int named_input(const InputRange& range, Type type, bool is_uniform) {
    const auto [found, is_new] = named_.try_emplace(range.name + " " + ptx_name(type));
    if (!is_new) return found->second;
    graph_.ranges.push_back(range);
    return found->second = graph_.add({.type = type,
                                       .is_uniform = is_uniform,
                                       .range = static_cast<int>(graph_.ranges.size()) - 1});
  }

  int value_named(const std::string& name, int width) {
    constexpr std::array exact{"%tid.x", "%laneid", "%lanemask_lt", "%lanemask_ge"};
    if (has(exact, name)) {
      const auto [found, is_new] = named_.try_emplace(name);
      if (!is_new) return found->second;
      return found->second = graph_.add(
                 {.kind = Value::Kind::operation, .op = &operation_named(name.substr(1))});
    }
    if (const auto range = range_of_special(name))
      return named_input(*range, u32, !name.starts_with("%tid"));
    if (name.starts_with('%')) return add_input(type_of_width(width));
    return named_input({name}, type_of_width(width), true);  // the address of a variable
  }

  /// PTX lets a load, a store and a conversion use a register that is wider than their type.
  int resized(int value, int width, bool with_sign) {
    const Value from = graph_.values[value];
    const int had = width_of(from.type);
    if (had == width) return value;
    const bool is_extension = from.kind == Value::Kind::operation && from.instruction < 0 &&
                              from.op->stem == "convert" && !from.operands[0].is_constant();
    if (is_extension && width_of(from.op->slots[0].type) == width) return from.operands[0].variable;
    if (had == 1 || width == 1) return add_input(type_of_width(width));
    const std::string name = fmt::format("cvt.{0}{1}.{0}{2}", with_sign ? 's' : 'u', width, had);
    return add_operation(operation_named(name), {{value}}, false);
  }

  /// A constant, or a value as wide as the type.
  Operand read(const PtxTerm& term, Type type) {
    const int width = width_of(type);
    if (const std::optional<Word> bits = term.literal(type)) {
      if (type != pred) return Operand::fixed(*bits);
      return {add_operation(operation_named("setp.ne.u32"),
                            {Operand::fixed(*bits), Operand::fixed(0)}, false)};
    }
    if (term.reg >= 0 && width_in(term) == 0) return {add_input(type_of_width(width))};
    const int value =
        resized(term.reg < 0 ? value_named(term.text, width) : registers_.read(term.reg, block_),
                width, false);
    if (!term.negated || type != pred) return {value};
    return {add_operation(operation_named("not.pred"), {{value}}, false)};
  }

  /// Those after the result. Nothing, unless each is one whole register, number or name.
  std::optional<std::vector<Operand>> sources(const PtxInstruction& instruction,
                                              const std::vector<Slot>& slots) {
    if (instruction.operands.size() != slots.size() + 1) return std::nullopt;
    std::vector<Operand> operands;
    for (size_t i = 0; i < slots.size(); ++i) {
      const PtxOperand& given = instruction.operands[i + 1];
      if (given.shape != PtxShape::plain || given.terms.size() != 1 ||
          (given.terms[0].reg >= 0 && width_in(given.terms[0]) == 0))
        return std::nullopt;
      operands.push_back(read(given.terms[0], slots[i].type));
      if (slots[i].use == Use::truth_table &&
          (!operands[i].is_constant() || operands[i].constant > 255))
        return std::nullopt;
    }
    return operands;
  }

  void write(const PtxTerm& target, int value, bool with_sign = false) {
    if (target.reg < 0) return;
    const int width = function_.register_widths[target.reg];
    if (!is_usable_width(width)) return;
    if (!target.text.empty()) value = add_input(type_of_width(width));
    // What a guarded load leaves behind is one more value that it could have loaded.
    const bool is_computed =
        graph_.values[value].kind != Value::Kind::input || graph_.results[index_] == value;
    value = resized(value, width, with_sign);
    if (guard_ >= 0 && is_computed && registers_.is_rewritten(target.reg)) {
      const int before = registers_.read(target.reg, block_);
      const bool negated = function_.instructions[index_].guard.negated;
      value = graph_.add({.kind = Value::Kind::choice,
                          .type = graph_.values[value].type,
                          .operands = {Operand{guard_}, Operand{negated ? before : value},
                                       Operand{negated ? value : before}},
                          .is_predicated = true,
                          .instruction = index_,
                          .block = block_,
                          .time = time_});
    } else if (guard_ >= 0 && registers_.is_rewritten(target.reg)) {
      graph_.values[registers_.read(target.reg, block_)].is_sink = true;
    }
    registers_.write(target.reg, block_, value);
  }

  void lift(const PtxInstruction& instruction) {
    time_ += 2;
    PtxTerm guard = instruction.guard;
    guard.negated = false;
    guard_ = instruction.is_guarded() ? read(guard, pred).variable : -1;
    if (instruction.stem() == "bra")
      graph_.forks[block_] = {guard_, !instruction.guard.negated, time_};
    const Decoded& known = decoded(instruction.opcode);
    const std::optional<Carry> carry = carry_;
    if (known.sets_carry || known.opcode.stem == "call") carry_.reset();
    if (lift_known(instruction, known, carry)) return;
    graph_.results[index_] = -1;
    lift_unknown(instruction, known.opcode);
  }

  bool lift_known(const PtxInstruction& instruction, const Decoded& known,
                  const std::optional<Carry>& carry) {
    const Opcode& opcode = known.opcode;
    if (instruction.operands.size() < 2 || instruction.operands[0].terms.empty()) return false;
    if (opcode.types.empty() && (known.op == nullptr || known.sets_carry)) return false;
    if (opcode.stem == "mov" && lift_packing(instruction, opcode.types.at(0))) return true;
    if (opcode.stem == "setp") return lift_comparison(instruction, known);
    if (instruction.operands[0].terms.size() != 1 ||
        width_in(instruction.operands[0].terms[0]) == 0)
      return false;
    const bool keeps_bits = opcode.stem == "cvt" && opcode.modifiers.empty() &&
                            opcode.types.size() == 2 && is_integer(opcode.types[0]) &&
                            storage_of(opcode.types[0]) == storage_of(opcode.types[1]);
    if (opcode.stem == "mov" || opcode.stem == "cvta" || keeps_bits)
      return lift_copy(instruction, opcode.types[0]);
    if (known.sets_carry || has(std::array{"addc", "subc", "madc"}, opcode.stem))
      return lift_carry(instruction, known, carry);
    return known.op != nullptr && lift_operation(instruction, *known.op);
  }

  bool lift_copy(const PtxInstruction& instruction, Type type) {
    const auto operands = sources(instruction, {type});
    if (!operands) return false;
    int value = (*operands)[0].variable;
    if (value < 0) value = add_operation(copy_of(type), *operands, true);
    graph_.results[index_] = value;
    write(instruction.operands[0].terms[0], value, is_signed(type));
    return true;
  }

  bool lift_packing(const PtxInstruction& instruction, Type whole) {
    const PtxOperand& to = instruction.operands[0];
    const PtxOperand& from = instruction.operands[1];
    const auto has_halves = [](const PtxOperand& operand) {
      return operand.shape == PtxShape::vector && operand.terms.size() == 2;
    };
    if ((whole != u32 && whole != u64) || has_halves(to) == has_halves(from) ||
        to.terms.size() + from.terms.size() != 3)
      return false;
    const std::string move = "mov." + bits_name(whole);
    if (has_halves(from)) {
      const Operation& pack = operation_named(move + ".pack");
      const Type half = pack.slots[0].type;
      write(to.terms[0],
            add_operation(pack, {read(from.terms[0], half), read(from.terms[1], half)}, true));
      return true;
    }
    const Operand source = read(from.terms[0], whole);
    write(to.terms[0], add_operation(operation_named(move + ".low"), {source}, true));
    write(to.terms[1], add_operation(operation_named(move + ".high"), {source}, true));
    return true;
  }

  bool lift_comparison(const PtxInstruction& instruction, const Decoded& known) {
    if (known.op == nullptr) return false;
    std::vector<Slot> slots = known.op->slots;
    if (!known.combine.empty()) slots.emplace_back(pred);
    const auto operands = sources(instruction, slots);
    if (!operands) return false;
    int test = add_operation(*known.op, {(*operands)[0], (*operands)[1]}, true);
    for (bool is_first = true; const PtxTerm& target : instruction.operands[0].terms) {
      if (!std::exchange(is_first, false))
        test = add_operation(operation_named("not.pred"), {{test}}, true);
      write(target, known.combine.empty() ? test
                                          : add_operation(operation_named(known.combine + ".pred"),
                                                          {{test}, (*operands)[2]}, true));
    }
    return true;
  }

  /// The row that fits the registers best, where one instruction has several.
  const Operation& fitted(const PtxInstruction& instruction, const Operation& op) const {
    const std::vector<PtxTerm>& source = instruction.operands[1].terms;
    if (op.stem != "convert" || source.size() != 1 || width_in(source[0]) != width_of(op.result))
      return op;
    const Operation* in_place = find_operation(op.name + ".in-place");
    return in_place != nullptr ? *in_place : op;
  }

  bool lift_operation(const PtxInstruction& instruction, const Operation& named) {
    const Operation* op = &fitted(instruction, named);
    const auto operands = sources(instruction, op->slots);
    if (!operands || op->crosses_lanes()) return false;
    // cicc moves floats as bits, and the bits of a NaN are open.
    for (size_t i = 0; i < 2 && op->name.starts_with("selp."); ++i) {
      const int arm = (*operands)[i].variable;
      if (arm >= 0 && is_real(graph_.values[arm].type))
        op = &operation_named("selp." + ptx_name(graph_.values[arm].type));
    }
    write(instruction.operands[0].terms[0], add_operation(*op, *operands, true),
          is_signed(op->result));
    return true;
  }

  /// The table has a chain of carries two links at a time, so a longer one is cut into those.
  bool lift_carry(const PtxInstruction& instruction, const Decoded& known,
                  const std::optional<Carry>& before) {
    const Type type = known.opcode.types[0];
    const std::string& stem = known.opcode.stem;
    std::string kind = stem.substr(0, 3);
    if (kind == "mad") kind += "." + join(known.opcode.modifiers, ".");
    const size_t count = stem.starts_with("mad") ? 3 : 2;
    const auto now = sources(instruction, std::vector<Slot>(count, type));
    if (!now || (count == 3 && is_signed(type))) return false;
    const std::pair guard{guard_, instruction.guard.negated};
    if (known.sets_carry) carry_ = {kind, storage_of(type), *now, guard};
    const PtxTerm& target = instruction.operands[0].terms[0];
    if (stem.size() == 3) return known.op != nullptr && lift_operation(instruction, *known.op);
    if (!before || before->type != storage_of(type) || before->guard != guard) return false;
    std::vector<Operand> operands = before->operands;
    std::string name;
    if (before->kind == kind && count == 2) {
      name = fmt::format("{0}.cc+{0}c.", kind);
      append(operands, *now);
    } else if (before->kind == "mad.lo" && kind == "mad.hi" && operands[0] == (*now)[0] &&
               operands[1] == (*now)[1]) {
      name = "mad.cc+madc.";
      operands.push_back((*now)[2]);
    }
    const Operation* chain = name.empty() ? nullptr : find_operation(name + ptx_name(before->type));
    if (chain != nullptr) write(target, add_operation(*chain, operands, true));
    return chain != nullptr;
  }

  int loaded_value(const PtxInstruction& load, const Opcode& opcode, size_t element) {
    const Type type = type_of_width(width_of(opcode.types[0]));
    const std::vector<PtxTerm>& address = load.operands[1].terms;
    const bool is_of_kernel = contains(load.opcode, ".param") && !address.empty() &&
                              address[0].reg < 0 &&
                              function_.kernel_parameters.contains(address[0].text);
    if (!is_of_kernel) return add_input(type);
    const Word offset =
        (address.size() > 1 ? address[1].literal(u32).value_or(0) : 0) + element * size_of(type);
    return named_input({address[0].text + (offset == 0 ? "" : "+" + std::to_string(offset))}, type,
                       true);
  }

  void lift_unknown(const PtxInstruction& instruction, const Opcode& opcode) {
    const bool writes = !registers_written(instruction).empty();
    const bool has_data = instruction.operands.size() > 1 && opcode.types.size() == 1;
    if (guard_ >= 0) graph_.values[guard_].is_sink = true;
    for (size_t i = writes ? 1 : 0; i < instruction.operands.size(); ++i) {
      for (const PtxTerm& term : instruction.operands[i].terms) {
        if (width_in(term) == 0) continue;
        int value = registers_.read(term.reg, block_);
        if (opcode.stem == "st" && has_data && i == 1)
          value = resized(value, std::min(width_in(term), width_of(opcode.types[0])), false);
        graph_.values[value].is_sink = true;
      }
    }
    for (size_t i = 0; writes && i < instruction.operands[0].terms.size(); ++i) {
      const PtxTerm& target = instruction.operands[0].terms[i];
      if (opcode.stem == "ld" && has_data) {
        write(target, loaded_value(instruction, opcode, i), is_signed(opcode.types[0]));
      } else {
        write(target, add_input(type_of_width(std::max(width_in(target), 1))));
      }
    }
  }

  const PtxFunction& function_;
  ValueGraph& graph_;
  Registers registers_;
  std::unordered_map<std::string, Decoded> opcodes_;
  std::unordered_map<std::string, int> named_;
  std::optional<Carry> carry_;
  int block_ = 0;
  int index_ = 0;
  int time_ = 0;
  int guard_ = -1;
};

}  // namespace

ValueGraph value_graph_of(const PtxFunction& function) {
  ValueGraph graph{.blocks = blocks_of(function)};
  graph.forks.resize(graph.blocks.size());
  graph.results.assign(function.instructions.size(), -1);
  Lifter(function, graph).lift_all();
  return graph;
}

}  // namespace curepro::kernel
