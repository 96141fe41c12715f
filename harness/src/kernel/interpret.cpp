#include "kernel/interpret.hpp"

#include <cstring>
#include <map>

#include "kernel/rows.hpp"
#include "util/pattern.hpp"

namespace curepro::kernel {
namespace {

struct Instruction {
  std::string guard;  ///< "%p1" or "!%p1"
  std::string opcode;
  Strings operands;  ///< those in braces each by itself
};

/// The one function of a file.
struct PtxBody {
  explicit PtxBody(const std::string& ptx) {
    static const Pattern comment("//.*");
    static const Pattern label(R"(([\w$]+):\s)");
    const std::string text = label.replace(comment.replace(ptx, ""), "\\1:;");
    for (const std::string& line : split(text.substr(std::min(text.find('{'), text.size())), ";")) {
      Strings words = split(line, " \t\n,{}");
      if (words.empty() || words[0][0] == '.') continue;
      if (words[0].ends_with(':')) {
        labels[words[0].substr(0, words[0].size() - 1)] = instructions.size();
        continue;
      }
      const long first = words[0][0] == '@' && words.size() > 1 ? 1 : 0;
      instructions.push_back({first > 0 ? words[0].substr(1) : "",
                              words[first],
                              {words.begin() + first + 1, words.end()}});
    }
  }

  std::vector<Instruction> instructions;
  std::map<std::string, size_t> labels;
};

/// The table has one name where the sign makes no difference.
const Operation* operation_for(const std::string& opcode) {
  static const Pattern type(R"(\.[bsuf](\d+)\z)");
  static const Pattern signless(
      R"(\A(?:add|sub|mul\.lo|mad\.lo|setp\.(?:eq|ne)|selp|mov)\.[bsu]\d+\z)");
  const Operation* op = find_operation(opcode);
  for (const char* other : {".s\\1", ".b\\1"}) {
    if (op == nullptr && signless.found_in(opcode))
      op = find_operation(type.replace(opcode, other));
  }
  return op;
}

/// One thread's way through the instructions. Each step throws Error at what it cannot follow.
class PtxThread {
 public:
  PtxThread(const Kernel& kernel, int thread, std::string& rows)
      : rows_(rows),
        parameters_(parameters_of(kernel)),
        registers_{{"%tid.x", thread}, {"%ntid.x", kernel.threads}, {"%ctaid.x", 0}} {
    parameters_.insert(parameters_.begin(), 0);  // where the rows are
  }

  void run(const PtxBody& body) {
    // It has no loop, so no instruction comes twice.
    for (size_t next = 0, steps = 0; steps < body.instructions.size(); ++steps) {
      const Instruction& one = body.instructions.at(next++);
      const bool negated = one.guard.starts_with('!');
      if (!one.guard.empty() && (value(one.guard.substr(negated ? 1 : 0)) & 1) == Word{negated})
        continue;
      const std::string kind = one.opcode.substr(0, one.opcode.find('.'));
      if (kind == "ret") return;
      if (kind == "bra") {
        next = body.labels.at(one.operands.at(0));
      } else if (kind == "ld" || kind == "st") {
        access(one, kind == "ld");
      } else if (kind == "cvta") {
        registers_[one.operands.at(0)] = value(one.operands.at(1));
      } else {
        compute(one);
      }
    }
    throw Error("it does not return");
  }

 private:
  Word value(const std::string& operand) const {
    if (operand.starts_with("0f") || operand.starts_with("0d"))
      return std::stoull(operand.substr(2), nullptr, 16);
    return operand[0] == '-' || std::isdigit(operand[0]) != 0 ? std::stoull(operand, nullptr, 0)
                                                              : registers_.at(operand);
  }

  void access(const Instruction& one, bool reads) {
    static const Pattern form(
        R"(\A(?:ld|st)(?:\.volatile)?\.(param|global)(?:\.nc)?(?:\.v\d)?\.([bsuf])(\d+)\z)");
    const Strings parts = form.groups(one.opcode).value_or(Strings{});
    const int width = std::stoi(parts.at(3));
    const size_t count = one.operands.size() - 1;
    const Strings address = split(one.operands.at(reads ? count : 0), "[]+");
    const auto set = [&](size_t i, Word bits) {
      registers_[one.operands[i]] = static_cast<Word>(extended(bits, width, parts[2] == "s"));
    };
    if (parts[1] == "param")
      return set(0, parameters_.at(std::stoul(address.at(0).substr(address[0].rfind('_') + 1))));
    const Word start = value(address.at(0)) + (address.size() > 1 ? value(address[1]) : 0);
    if (width > 64 || start > rows_.size() || start + count * width / 8 > rows_.size())
      throw Error("it leaves the rows");
    for (size_t i = 0; i < count; ++i) {
      char* const place = &rows_[start + i * width / 8];
      Word bits = reads ? 0 : value(one.operands[i + 1]);
      if (!reads) std::memcpy(place, &bits, width / 8);
      if (reads) std::memcpy(&bits, place, width / 8);
      if (reads) set(i, bits);
    }
  }

  void compute(const Instruction& one) {
    const Operation* op = operation_for(one.opcode);
    if (op == nullptr || op->crosses_lanes() || one.operands.size() != op->slots.size() + 1)
      throw Error("the table lacks {}", one.opcode);
    std::array<Exact, most_operands> numbers{};
    for (size_t i = 0; i < op->slots.size(); ++i)
      numbers.at(i) = number_of(value(one.operands[i + 1]), op->slots[i].type);
    Call call{*op, numbers[0], numbers[1], numbers[2], numbers[3]};
    // A register may be wider than the result.
    registers_[one.operands[0]] =
        static_cast<Word>(number_of(static_cast<Word>(op->meaning(call)), op->result));
    if (!call.defined) throw Error("the result of {} is open", one.opcode);
  }

  std::string& rows_;
  std::vector<Word> parameters_;
  std::map<std::string, Word> registers_;
};

}  // namespace

std::optional<Results> interpret(const Kernel& kernel, const std::string& ptx) {
  const PtxBody body(ptx);
  std::string rows = rows_of(kernel);
  try {
    for (int thread = 0; thread < kernel.threads; ++thread)
      PtxThread(kernel, thread, rows).run(body);
  } catch (const Error&) {
    return std::nullopt;
  } catch (const std::logic_error&) {
    return std::nullopt;  // an operand that is missing, unset or no number
  }
  return results_in(kernel, rows);
}

}  // namespace curepro::kernel
