#include "workflow/author/printed.hpp"

#include <set>
#include <span>

namespace curepro {
namespace {

constexpr std::string_view mask = "…";

/// What a line that changes has in common with its other forms.
std::string shape_of(const std::string& line) {
  static const Pattern number(R"(0x[0-9a-fA-F]+|-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)");
  return number.replace(line, std::string(mask));
}

using Lines = std::multiset<std::string>;

Lines line_set(const Strings& lines) { return {lines.begin(), lines.end()}; }

/// The shapes of the lines that some runs have, and others lack.
void add_changing_shapes(const std::vector<StepResult>& runs, std::set<std::string>& shapes) {
  const Lines first = line_set(lines_of(runs[0].output));
  for (const StepResult& run : std::span(runs).subspan(1)) {
    Strings changing;
    std::ranges::set_symmetric_difference(first, line_set(lines_of(run.output)),
                                          std::back_inserter(changing));
    for (const std::string& line : changing) shapes.insert(shape_of(line));
  }
}

Strings masked(const std::string& output, const std::set<std::string>& shapes) {
  Strings lines = lines_of(output);
  for (std::string& line : lines) {
    if (!shapes.empty() && shapes.contains(shape_of(line))) line = shape_of(line);
  }
  return lines;
}

std::string line_pattern(const std::string& line) {
  return replace_all(escape_pattern(replace_all(line, mask, "\x01")), "\x01", R"(\S+)");
}

std::string whole_pattern(const Printed& printed) {
  Strings lines;
  for (const std::string& line : printed.lines) lines.push_back(line_pattern(line));
  return R"(\A)" + join(lines, R"(\r?\n)") + R"(\s*\z)";
}

}  // namespace

void compare_printed(std::vector<Sample>& samples) {
  const auto has_run = [](const Sample& sample) {
    return sample.correct() && !sample.is_of_nvrtc &&
           !sample.record.observations.at(0).runs.empty();
  };
  std::set<std::string> shapes;
  for (const Sample& sample : samples) {
    if (has_run(sample)) add_changing_shapes(sample.record.observations[0].runs, shapes);
  }
  for (Sample& sample : samples) {
    if (!has_run(sample)) continue;
    const std::vector<StepResult>& runs = sample.record.observations[0].runs;
    Printed& printed = sample.printed.emplace(Printed{masked(runs[0].output, shapes)});
    printed.varies = runs.size() > 1;
    printed.is_cut = runs[0].truncated;
    // Masking numbers is not enough where words, or the order of lines, change.
    printed.is_comparable = all_of(
        runs, [&](const StepResult& run) { return masked(run.output, shapes) == printed.lines; });
    if (!printed.is_comparable) printed.lines.clear();
  }
}

Strings printed_difference(const Printed& from, const Printed& to) {
  Strings difference;
  const auto add_own = [&](const char* sign, const Printed& own, const Printed& other) {
    Lines unmatched = line_set(other.lines);
    for (const std::string& line : own.lines) {
      if (!unmatched.extract(line)) difference.push_back(sign + line);
    }
  };
  add_own("- ", from, to);
  add_own("+ ", to, from);
  if (difference.empty() && from.lines != to.lines) return {"the same lines, in another order"};
  return difference;
}

std::string pattern_apart(const Printed& printed, const std::vector<const Printed*>& others) {
  const std::string* own = first_where(printed.lines, [&](const std::string& line) {
    return !trim(line).empty() &&
           !any_of(others, [&](const Printed* other) { return has(other->lines, line); });
  });
  return own != nullptr ? "^" + line_pattern(*own) + R"(\r?$)" : whole_pattern(printed);
}

std::string pattern_of_whole(const Printed& printed, const std::vector<const Printed*>& others) {
  const std::string whole = whole_pattern(printed);
  return whole.size() <= KiB ? whole : pattern_apart(printed, others);
}

}  // namespace curepro
