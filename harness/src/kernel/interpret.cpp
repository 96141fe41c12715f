#include "kernel/interpret.hpp"

#include <cstring>
#include <map>

#include "kernel/ptx_opcodes.hpp"
#include "kernel/ptx_reader.hpp"
#include "kernel/rows.hpp"
#include "util/lists.hpp"

namespace curepro::kernel {
namespace {

/// One thread's way through the instructions. Each step throws Error at what it cannot follow.
class PtxThread {
 public:
  PtxThread(const Kernel& kernel, int thread, std::string& rows)
      : rows_(rows),
        parameters_(parameters_of(kernel)),
        specials_{{"%tid.x", thread}, {"%ntid.x", kernel.threads}, {"%ctaid.x", 0}} {
    parameters_.insert(parameters_.begin(), 0);  // where the rows are
  }

  void run(const std::vector<PtxInstruction>& instructions) {
    // It has no loop, so no instruction comes twice.
    for (size_t next = 0, steps = 0; steps < instructions.size(); ++steps) {
      const PtxInstruction& one = instructions.at(next++);
      if (one.is_guarded() && value(one.guard, pred) == 0) continue;
      if (one.stem() == "ret") return;
      if (one.stem() == "bra") {
        next = one.target;
      } else if (one.stem() == "ld" || one.stem() == "st") {
        access(one, one.stem() == "ld");
      } else if (one.stem() == "cvta") {
        registers_[only_term(one, 0).reg] = value(only_term(one, 1), u64);
      } else {
        compute(one);
      }
    }
    throw Error("it does not return");
  }

 private:
  static const PtxTerm& only_term(const PtxInstruction& one, size_t operand) {
    const std::vector<PtxTerm>& terms = one.operands.at(operand).terms;
    if (terms.size() != 1) throw Error("an operand of {} has parts", one.opcode);
    return terms[0];
  }

  Word value(const PtxTerm& term, Type type) const {
    if (const std::optional<Word> bits = term.literal(type)) return *bits;
    if (term.reg < 0 || !term.text.empty()) return specials_.at(term.text);
    const Word bits = registers_.at(term.reg) & low_bits(width_of(type));
    return term.negated ? bits ^ 1 : bits;
  }

  void access(const PtxInstruction& one, bool reads) {
    const Opcode opcode(one.opcode);
    const Type type = opcode.types.at(0);
    const std::vector<PtxTerm>& data = one.operands.at(reads ? 0 : 1).terms;
    const std::vector<PtxTerm>& address = one.operands.at(reads ? 1 : 0).terms;
    const auto set = [&](size_t i, Word bits) {
      registers_[data.at(i).reg] = static_cast<Word>(number_of(bits, type));
    };
    if (has(opcode.modifiers, "param")) {
      const std::string& name = address.at(0).text;
      return set(0, parameters_.at(std::stoul(name.substr(name.rfind('_') + 1))));
    }
    Word start = 0;
    for (const PtxTerm& term : address) start += value(term, u64);
    const size_t size = size_of(type);
    if (!has(opcode.modifiers, "global") || start > rows_.size() ||
        start + data.size() * size > rows_.size())
      throw Error("it leaves the rows");
    for (size_t i = 0; i < data.size(); ++i) {
      char* const place = &rows_[start + i * size];
      Word bits = reads ? 0 : value(data[i], type);
      if (!reads) std::memcpy(place, &bits, size);
      if (reads) std::memcpy(&bits, place, size);
      if (reads) set(i, bits);
    }
  }

  void compute(const PtxInstruction& one) {
    const Operation* op = Opcode(one.opcode).operation();
    if (op == nullptr || one.operands.size() != op->slots.size() + 1)
      throw Error("the table lacks {}", one.opcode);
    std::array<Exact, most_operands> numbers{};
    for (size_t i = 0; i < op->slots.size(); ++i)
      numbers.at(i) = number_of(value(only_term(one, i + 1), op->slots[i].type), op->slots[i].type);
    Call call{*op, numbers[0], numbers[1], numbers[2], numbers[3]};
    // A register may be wider than the result.
    registers_[only_term(one, 0).reg] =
        static_cast<Word>(number_of(static_cast<Word>(op->meaning(call)), op->result));
    if (!call.defined) throw Error("the result of {} is open", one.opcode);
  }

  std::string& rows_;
  std::vector<Word> parameters_;
  std::map<std::string, Word> specials_;
  std::map<int, Word> registers_;
};

}  // namespace

std::optional<Results> interpret(const Kernel& kernel, const std::string& ptx) {
  std::string rows = rows_of(kernel);
  try {
    const std::vector<PtxFunction> functions = ptx_functions(ptx);
    if (functions.size() != 1) return std::nullopt;
    for (int thread = 0; thread < kernel.threads; ++thread)
      PtxThread(kernel, thread, rows).run(functions[0].instructions);
  } catch (const Error&) {
    return std::nullopt;
  } catch (const std::logic_error&) {
    return std::nullopt;  // an operand that is missing, unset or no number
  }
  return results_in(kernel, rows);
}

}  // namespace curepro::kernel
