#pragma once

#include <span>

#include "model/range.hpp"
#include "source/tokens.hpp"

namespace curepro {

constexpr size_t nowhere = std::string::npos;

/// What lies between an #if, #elif or #else and the next such line of its conditional.
struct Branch {
  size_t start = nowhere;    ///< the line that opens it
  size_t outer = nowhere;    ///< the branch that its conditional lies in
  size_t earlier = nowhere;  ///< the branch before it in its conditional
};

/// Whether it is "if", "elif", "else" or "endif".
bool is_conditional_directive(std::string_view directive);

/// How the conditionals of one file nest. Branch 0 is the file itself, and each branch comes after
/// those that it refers to. An #elif, #else or #endif that has no #if starts a conditional too.
class Branches {
 public:
  /// Of lines or tokens: anything that has a `directive`.
  template <class Lines>
  explicit Branches(const Lines& lines) {
    for (const auto& line : lines) add(line.directive);
  }

  size_t size() const { return branches_.size(); }
  const Branch& operator[](size_t index) const { return branches_[index]; }
  /// The innermost. An #endif is in the branch that it ends.
  size_t of_line(size_t line) const { return of_line_[line]; }

  /// What is known on entering each branch, given what is known of the file. `split` takes a branch
  /// and what is known at its test, and gives what is known if that is true, and if it is false.
  template <class Known, class Split>
  std::vector<Known> follow(Known of_file, const Split& split) const {
    std::vector<Known> inside{of_file};
    std::vector<Known> passed_over{std::move(of_file)};
    for (const Branch& branch : std::span(branches_).subspan(1)) {
      auto [if_true, if_false] = split(
          branch, branch.earlier == nowhere ? inside[branch.outer] : passed_over[branch.earlier]);
      inside.push_back(std::move(if_true));
      passed_over.push_back(std::move(if_false));
    }
    return inside;
  }

 private:
  void add(std::string_view directive);

  std::vector<Branch> branches_{Branch{}};
  std::vector<size_t> of_line_;
  size_t open_ = 0;
};

/// The #if of the include guard that is around the whole file; nowhere if it has none.
size_t include_guard_of(const SourceLines& lines, const Branches& branches);

/// Whether each branch is compiled, given the truth of each condition. An include guard is passed.
std::vector<Truth> branches_taken(const SourceLines& lines, const Branches& branches,
                                  const std::function<Truth(const std::string&)>& truth_of);

}  // namespace curepro
