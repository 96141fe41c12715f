#include "source/branches.hpp"

#include "util/pattern.hpp"

namespace curepro {

bool is_conditional_directive(std::string_view directive) {
  return directive == "if" || directive == "elif" || directive == "else" || directive == "endif";
}

void Branches::add(std::string_view directive) {
  if (directive == "if" || (open_ == 0 && is_conditional_directive(directive))) {
    branches_.push_back({.start = of_line_.size(), .outer = open_});
    open_ = branches_.size() - 1;
  } else if (directive == "elif" || directive == "else") {
    branches_.push_back({of_line_.size(), branches_[open_].outer, open_});
    open_ = branches_.size() - 1;
  }
  of_line_.push_back(open_);
  if (directive == "endif") open_ = branches_[open_].outer;
}

size_t include_guard_of(const SourceLines& lines, const Branches& branches) {
  static const Pattern not_defined(R"(\A!\s*defined[\s(]+(\w+)[\s)]*\z)");
  if (branches.size() < 2 || branches.of_line(lines.size() - 1) != 1) return nowhere;
  const size_t start = branches[1].start;
  if (start + 2 >= lines.size() || lines[start + 1].directive != "define") return nowhere;
  const std::string name = not_defined.capture(lines[start].text);
  const Strings defined = tokens_of(lines[start + 1].text);
  return defined == Strings{name} || defined == Strings{name, "1"} ? start : nowhere;
}

std::vector<Truth> branches_taken(const SourceLines& lines, const Branches& branches,
                                  const std::function<Truth(const std::string&)>& truth_of) {
  const size_t guard = include_guard_of(lines, branches);
  return branches.follow(Truth::yes, [&](const Branch& branch, Truth reached) {
    const SourceLine& line = lines[branch.start];
    if (reached == Truth::no || line.directive == "else" || branch.start == guard)
      return std::pair(reached, Truth::no);
    const Truth truth = truth_of(line.text);
    if (truth == Truth::unknown) return std::pair(truth, truth);
    return truth == Truth::yes ? std::pair(reached, Truth::no) : std::pair(Truth::no, reached);
  });
}

}  // namespace curepro
