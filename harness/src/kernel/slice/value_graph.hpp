#pragma once

#include "kernel/kernel.hpp"
#include "kernel/slice/control_flow.hpp"

namespace curepro::kernel {

/// What is known of a value that a slice does not compute.
struct InputRange {
  std::string name;  ///< of a parameter or a special register
  Word least = 0;
  Word most = ~Word{0};
};

/// One value of a function. An operand's `variable` is an earlier value.
struct Value {
  enum class Kind {
    input,      ///< loaded, or made by what the table lacks, or brought round by a loop
    operation,  ///< `op` of the operands
    choice      ///< the second operand if the first holds, and else the third
  };

  Kind kind = Kind::input;
  Type type = u32;
  const Operation* op = nullptr;
  std::array<Operand, most_operands> operands{};
  bool is_uniform = false;     ///< of an input: it is the same in all threads, as a parameter is
  bool is_predicated = false;  ///< of a choice: it comes of a guard, and not of a branch
  bool is_sink = false;        ///< it reaches a store, a branch, a call or any other unknown thing
  int range = -1;
  int instruction = -1;  ///< none for what only fits a value to its register
  int block = 0;
  int time = 0;  ///< what is later than a choice and leads to it lies inside its branch

  size_t operand_count() const {
    return kind == Kind::operation ? op->slots.size() : (kind == Kind::choice ? 3 : 0);
  }
};

/// A block's guarded branch.
struct Fork {
  int condition = -1;
  bool is_taken_if = true;
  int time = 0;
};

/// What a function computes, with each register's assignments told apart and its loops cut.
struct ValueGraph {
  std::vector<Value> values;
  std::vector<InputRange> ranges;
  std::vector<FlowBlock> blocks;
  std::vector<Fork> forks;   ///< for each block
  std::vector<int> results;  ///< for each instruction: the value that it computes or copies, or -1

  int add(const Value& value) {
    values.push_back(value);
    return static_cast<int>(values.size()) - 1;
  }
};

ValueGraph value_graph_of(const PtxFunction& function);

/// The type in which a value of that width is held, if nothing says more.
inline Type type_of_width(int width) { return width == 1 ? pred : integer_type(width, false); }

}  // namespace curepro::kernel
