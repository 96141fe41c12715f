#include "fuzz/fuzz.hpp"
#include "source/entry_point.hpp"
#include "util/lists.hpp"

namespace curepro {
namespace {

std::string without_blanks(const std::string& text) { return join(split(text, " \t\n\v\f\r"), ""); }

void check_branches(const SourceLines& lines) {
  const Branches branches(lines);
  for (size_t i = 1; i < branches.size(); ++i) {
    const auto [start, outer, earlier] = branches[i];
    require_that(is_conditional_directive(lines[start].directive) && branches.of_line(start) == i);
    require_that(outer < i && (earlier == nowhere || branches[earlier].outer == outer));
  }
  const auto taken = branches_taken(lines, branches, [](auto&) { return Truth::unknown; });
  require_that(!defines_main(lines, branches, taken) ||
               any_of(lines, [](auto& line) { return contains(line.text, "main"); }));
}

}  // namespace

// No letter is lost between the tokens, and the line ends of Windows change nothing.
void fuzz_one(const std::string& input) {
  const std::string source = replace_all(input, "\r", "");
  const SourceLines lines = source_lines(source);
  const SourceLines of_windows = source_lines(replace_all(source, "\n", "\r\n"));
  require_that(lines.size() == of_windows.size());
  for (size_t i = 0; i < lines.size(); ++i) {
    const SourceLine& line = lines[i];
    require_that(line.number > (i == 0 ? 0 : lines[i - 1].last_number));
    require_that(without_blanks(join(tokens_of(line.text), "")) == without_blanks(line.text));
    require_that(line.number == of_windows[i].number && line.directive == of_windows[i].directive &&
                 without_blanks(line.text) == without_blanks(of_windows[i].text));
  }
  check_branches(lines);
}

}  // namespace curepro
