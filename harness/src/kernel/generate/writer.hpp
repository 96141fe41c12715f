#pragma once

#include "kernel/evaluate.hpp"
#include "kernel/generate/menu.hpp"
#include "kernel/generate/random.hpp"
#include "util/lists.hpp"

namespace curepro::kernel {

/// What one kernel is made of.
struct Recipe {
  Dialect dialect = Dialect::ptx;
  Features features;

  bool uses(Feature feature) const { return has(features, feature); }
};

/// Adds statements to a kernel, and chooses their operands. It knows every value in every thread,
/// and adds nothing that is undefined in one of them.
class Writer {
 public:
  Writer(const Menu& menu, const Recipe& recipe, Random& random);
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;

  Kernel& kernel() { return kernel_; }
  Type type_of(int variable) const { return kernel_.variables[variable]; }
  const Threads& active() const { return evaluator_.active(); }
  const Lanes& values(int variable) { return evaluator_.values(variable); }
  int depth() const { return static_cast<int>(scopes_.size()); }
  /// Whether a barrier or a warp operation may come here.
  bool has_all_threads() const { return scopes_.empty() && !has_left_; }
  bool may_branch() const { return !is_predicated_; }

  /// False, and nothing is added, if it would be undefined.
  bool add(const Statement& statement);
  /// Adds an `assign` or a `get` with a new variable. With `must_vary`, not one that gives every
  /// thread the same from operands that differ.
  std::optional<int> define(Statement statement, Type type, bool must_vary = false);
  /// The operation on `subject`, with other operands that suit it.
  std::optional<int> apply(const Operation& op, int subject);
  /// A variable of that storage that is made from `variable`.
  int converted(int variable, Type to);
  void store(int variable);

  /// With some of its bits fixed, so that a compiler knows its range.
  int narrowed(int variable);
  int new_input(Type type);
  int thread_index();
  /// An input or an earlier value.
  int any_variable(Type type);
  Operand constant_for(Type type, int subject);
  /// Has the next operands favour this one.
  void suggest(int variable) { suggested_ = variable; }

 private:
  Operand operand_for(const Slot& slot, int subject);
  Operand count_for(int limit);
  std::optional<int> recent(Type type, size_t among);
  int fresh_value(Type type);
  int masked(int variable, const char* operation, Word mask);

  const Menu& menu_;
  const Recipe& recipe_;
  Random& random_;
  Kernel kernel_;
  Evaluator evaluator_{kernel_};
  std::vector<int> visible_;
  std::vector<size_t> scopes_;  ///< how much was visible where each open block began
  std::vector<Word> constants_;
  int suggested_ = -1;
  int constant_chance_;
  int asm_chance_;
  bool has_specials_;  ///< its inputs include infinities and NaNs
  bool has_left_ = false;
  bool is_predicated_ = false;
};

}  // namespace curepro::kernel
