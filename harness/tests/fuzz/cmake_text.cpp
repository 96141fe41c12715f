#include "fuzz/fuzz.hpp"
#include "source/cmake_condition.hpp"
#include "workflow/guards/timeline.hpp"

// A command that is written anew reads the same, and NOT turns a condition round.
void curepro::fuzz_one(const std::string& input) {
  const auto commands = unless_refused([&] { return cmake_lines(input); });
  if (!commands) return;
  CMakeVariables variables;
  variables.collect(*commands);
  const auto truth_of = [&](const std::string& text) {
    return unless_refused([&] {
      const Expression test = CMakeCondition(text).expression(variables, Truth::unknown);
      return test.truth(nvcc_facts({Version{12, 4, 131}}));
    });
  };
  for (const SourceLine& command : *commands) {
    const SourceLines again = cmake_lines("name(" + command.text + " \n)");
    require_that(again.size() == 1 && again[0].text == command.text);
    const auto truth = truth_of(command.text);
    const auto opposite = truth_of("NOT (" + command.text + " \n)");
    if (truth && opposite)
      require_that((*truth == Truth::yes) == (*opposite == Truth::no) &&
                   (*truth == Truth::no) == (*opposite == Truth::yes));
  }
}
