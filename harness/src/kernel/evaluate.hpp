#pragma once

#include <bitset>
#include <deque>
#include <optional>

#include "kernel/kernel.hpp"

namespace curepro::kernel {

using Threads = std::bitset<most_threads>;
/// For each output.
using Results = std::vector<Lanes>;

/// What an evaluation does where a thread's result is undefined.
enum class OnUndefined { fail, note_thread };

/// Runs a kernel on the host, a statement at a time and for all its threads together. The kernel
/// may grow meanwhile, so that a generator knows each value as it builds on it.
class Evaluator {
 public:
  explicit Evaluator(const Kernel& kernel, OnUndefined on_undefined = OnUndefined::fail);

  /// What an `assign` or a `get` would give the active threads. Nothing, if any of them is
  /// undefined.
  std::optional<Lanes> value_of(const Statement& statement);
  /// False if it is undefined, or a race.
  bool step(const Statement& statement);
  /// Gives a variable these values in the active threads.
  void assign(int index, const Lanes& values);

  const Lanes& values(int index);
  const Threads& active() const { return active_; }
  const Threads& undefined() const { return undefined_; }
  Results results() &&;

 private:
  struct Memory {
    /// By element.
    std::vector<Lanes> local;
    std::vector<std::optional<Word>> shared;
    Statement last_use;  ///< since the last barrier
  };
  struct Branch {
    Threads outside;
    Threads others;
  };

  Lanes lanes_of(const Operand& operand);
  Lanes& variable(int index);
  Memory* memory_for(const Statement& statement);
  std::optional<Lanes> computed(const Statement& statement);
  std::optional<Lanes> fetched(const Statement& statement);
  bool put(const Statement& statement);
  void steer(const Statement& statement);

  const Kernel& kernel_;
  OnUndefined on_undefined_;
  Threads undefined_;
  std::deque<Lanes> variables_;
  size_t inputs_read_ = 0;
  Results outputs_;
  std::vector<Memory> memories_;
  Threads active_;
  Threads gone_;
  std::vector<Branch> branches_;
};

/// The true results. Nothing, if they are undefined in any thread. Not for a kernel with records.
std::optional<Results> evaluate(const Kernel& kernel);

struct Mismatch {
  int thread = 0;
  size_t output = 0;
};

/// The first for each thread that has one. Any NaN is as good as another.
std::vector<Mismatch> mismatches(const Kernel& kernel, const Results& got, const Results& want);

}  // namespace curepro::kernel
