#include "fuzz/fuzz.hpp"
#include "source/directives.hpp"
#include "source/macros.hpp"
#include "workflow/guards/guard_status.hpp"

void curepro::fuzz_one(const std::string& input) {
  const auto judge = [](const Expression& condition) {
    Guard guard;
    if (condition.uses()) judge_guard(condition, {}, Range(">=12.0"), guard);
    if (guard.holds_for.value_or("none") != "none")
      require_that(!Range(*guard.holds_for).str().empty());
  };
  Strings of_cmake;
  for (const SourceLine& line : cmake_branches(input))
    of_cmake.push_back(cmake_condition(line.text, true));
  Macros macros;
  for (const SourceLine& line : source_lines(input)) {
    if (line.directive == "define")
      std::apply([&](auto name, auto macro) { macros.define(name, macro); },
                 parse_define(line.text));
    if (line.directive == "if") judge(macros.condition(line.text));
  }
  for (const std::string& condition : of_cmake) judge(parse_expression(tokens_of(condition)));
}
