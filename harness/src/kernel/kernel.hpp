#pragma once

#include <memory>

#include "kernel/operation.hpp"
#include "kernel/record.hpp"

namespace curepro::kernel {

constexpr int most_threads = 128;
/// A value for each thread.
using Lanes = std::array<Word, most_threads>;

/// How an input reaches the kernel.
enum class Source { load, parameter, uniform_load, cached_load, volatile_load };

/// A variable that has its value from the start.
struct Input {
  int variable = 0;
  Source source = Source::load;
  std::shared_ptr<const Lanes> values;

  bool is_uniform() const { return source == Source::parameter || source == Source::uniform_load; }
  Word value(int thread) const { return (*values)[is_uniform() ? 0 : thread]; }
};

struct Operand {
  int variable = -1;
  Word constant = 0;

  static Operand fixed(Word value) { return {-1, value}; }
  bool is_constant() const { return variable < 0; }
  bool operator==(const Operand&) const = default;
};

/// Its length is a power of two, and every index is masked with it. A local one starts as zeros.
struct Array {
  Type type = u32;
  int length = 4;
  bool is_shared = false;
};

/// There is no way to say "go back", so a kernel always ends.
enum class Action {
  none,
  assign,  ///< variable `target` = op(operands); the first assignment declares it
  store,   ///< output `target` = operands[0]
  put,     ///< array[operands[0]] = operands[1], or with an `op`, an atomic update
  get,     ///< variable `target` = array[operands[0]]; an 8-bit target reads the array as bytes
  barrier,
  open_if,  ///< on operands[0]
  open_else,
  close_if,
  leave
};

struct Statement {
  Action action = Action::none;
  int target = -1;
  const Operation* op = nullptr;
  std::array<Operand, most_operands> operands{};
  int array = -1;
  bool in_asm = false;      ///< inline PTX, even where C++ has the operation
  bool negated = false;     ///< of an `if`
  bool predicated = false;  ///< of an `if`: PTX guards each instruction, and does not branch
  int origin = -1;          ///< in a slice: a number for the instruction that it was cut from

  size_t operand_count() const;
  bool sets_variable() const { return action == Action::assign || action == Action::get; }
};

enum class Language {
  cpp,
  ptx,
  ptx_in_cpp  ///< the PTX, as the one asm statement of a C++ kernel
};

/// One block of threads. Each has a row in memory, with its inputs and then its outputs.
struct Kernel {
  Language language = Language::cpp;
  int threads = most_threads;
  bool aligns_rows = false;  ///< to 16 bytes, which lets the compiler merge loads and stores
  bool repeats = false;      ///< a part of it is a loop that is written out
  std::vector<Type> variables;
  std::vector<Input> inputs;
  std::vector<Type> outputs;  ///< zero unless they are stored
  std::vector<Array> arrays;
  std::vector<Statement> statements;
  /// With any, there are no statements, and the outputs are the readings_of() them.
  Records records;

  int add_variable(Type type);
  int add_input(Type type, Source source, const Lanes& values);
  /// As the statement reads that operand.
  Type operand_type(const Statement& statement, size_t index) const;
  /// How many elements of its size a `get` or `put` can reach.
  int reach_of(const Statement& statement) const;
  bool has_type(bool (*test)(Type)) const;
  /// Whether a host compiler has all that it uses.
  bool is_on_host() const;
  bool has_asm() const;
  /// The oldest CUDA that can build it, as Operation has that.
  int least_cuda() const;
};
using Kernels = std::vector<Kernel>;

Kernel kernel_of(Records records);

/// Without what cannot reach an output, and with all that is left numbered anew.
Kernel tidied(Kernel kernel);

/// Why the kernel may not be built; empty if it may. The rules make it valid in its language, and
/// keep barriers and warp operations where every thread reaches them.
std::string broken_rule(const Kernel& kernel);

}  // namespace curepro::kernel
