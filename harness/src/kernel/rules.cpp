// What every kernel has to keep to before it is built.
#include <bit>

#include "kernel/kernel.hpp"
#include "util/lists.hpp"

namespace curepro::kernel {
namespace {

class RuleCheck {
 public:
  explicit RuleCheck(const Kernel& kernel) : kernel_(kernel), states_(kernel.variables.size()) {}

  std::string first_broken() && {
    require(kernel_.threads > 0 && kernel_.threads <= most_threads,
            "it has too many threads, or none");
    require(!kernel_.outputs.empty() && all_of(kernel_.outputs, is_plain),
            "it has no plain output");
    require(kernel_.records.empty() ||
                most_bytes_of(kernel_.records, static_cast<int>(kernel_.records.size()) - 1) <=
                    object_size,
            "its struct may be larger than the memory that it is read from");
    for (const Array& array : kernel_.arrays)
      require(std::has_single_bit(static_cast<unsigned>(array.length)),
              "no mask keeps an index inside an array");
    for (const Input& input : kernel_.inputs) {
      require(is_plain(kernel_.variables[input.variable]), "an input is not plain");
      states_[input.variable] = State::input;
    }
    for (const Statement& statement : kernel_.statements) {
      if (broken_.empty()) check(statement);
    }
    require(blocks_.empty(), "an `if` is not closed");
    return std::move(broken_);
  }

 private:
  enum class State { undeclared, input, declared, out_of_scope };

  struct Block {
    const Statement* opening;
    std::vector<int> declared;
  };

  bool require(bool holds, const char* rule) {
    if (!holds && broken_.empty()) broken_ = rule;
    return holds;
  }

  void check(const Statement& statement) {
    for (size_t i = 0; i < statement.operand_count(); ++i) check_operand(statement, i);
    const Action action = statement.action;
    if (action == Action::assign) check_operation(statement);
    if (action == Action::get) {
      const Type read = kernel_.variables[statement.target];
      require(read == u8 || storage_of(read) == storage_of(kernel_.arrays[statement.array].type),
              "an array is read as another type");
    }
    if (statement.sets_variable()) declare(statement.target);
    if (action == Action::barrier) require_all_threads();
    if (action == Action::leave) has_left_ = true;
    if (action == Action::open_if) {
      require(blocks_.empty() || !blocks_.back().opening->predicated,
              "a predicated block has a branch");
      blocks_.push_back({&statement});
    }
    if ((action == Action::open_else || action == Action::close_if) &&
        require(!blocks_.empty(), "there is no `if` to close")) {
      for (const int variable : blocks_.back().declared) states_[variable] = State::out_of_scope;
      if (action == Action::close_if) blocks_.pop_back();
    }
  }

  void check_operand(const Statement& statement, size_t index) {
    const Operand& operand = statement.operands[index];
    const Slot slot = statement.action == Action::assign
                          ? statement.op->slots[index]
                          : Slot(kernel_.operand_type(statement, index));
    if (operand.is_constant()) {
      require(slot.takes(operand.constant), "a constant does not fit its place");
      return;
    }
    const State state = states_[operand.variable];
    require(state == State::input || state == State::declared,
            "a variable is read that has no value");
    require(slot.use != Use::truth_table &&
                storage_of(kernel_.variables[operand.variable]) == storage_of(slot.type),
            "a variable does not fit its place");
  }

  void check_operation(const Statement& statement) {
    const Operation& op = *statement.op;
    require(storage_of(op.result) == storage_of(kernel_.variables[statement.target]),
            "a result does not fit its variable");
    const bool is_spelled = kernel_.language != Language::cpp
                                ? !op.ptx.empty()
                                : (statement.in_asm || op.cpp.empty() ? op.fits_asm() : true);
    require(is_spelled, "its language lacks an operation");
    if (!op.crosses_lanes()) return;
    require_all_threads();
    require(kernel_.threads % warp_size == 0, "a warp is not full");
  }

  void require_all_threads() {
    require(blocks_.empty() && !has_left_,
            "not every thread reaches a barrier or a warp operation");
  }

  void declare(int variable) {
    State& state = states_[variable];
    require(state == State::undeclared || state == State::declared,
            "a variable cannot be assigned here");
    // A predicated block reads its condition again at every instruction.
    require(state == State::undeclared || kernel_.variables[variable] != pred,
            "a condition changes");
    if (state == State::undeclared && !blocks_.empty()) blocks_.back().declared.push_back(variable);
    state = State::declared;
  }

  const Kernel& kernel_;
  std::vector<State> states_;
  std::vector<Block> blocks_;
  bool has_left_ = false;
  std::string broken_;
};

}  // namespace

std::string broken_rule(const Kernel& kernel) { return RuleCheck(kernel).first_broken(); }

}  // namespace curepro::kernel
