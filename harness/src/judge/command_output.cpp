#include "judge/command_output.hpp"

#include <cmath>

#include "compiler/printed_text.hpp"
#include "util/hash.hpp"
#include "util/lists.hpp"
#include "util/pattern.hpp"

namespace curepro {
namespace {

constexpr std::string_view amount_pattern = R"(\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?)";
constexpr std::string_view time_unit_pattern =
    R"( *(?:[nuµμm]?s(?:ecs?)?|(?:milli|micro|nano)?seconds?|minutes?|cycles)\b)";
constexpr std::string_view label_end_pattern =
    R"((?: (?:taken|elapsed|spent|used|per \w+))?(?: ?[(\[][\w/]+[)\]])?["' :=]+)";

/// Text in which no two bytes have become one. Not `plain_text`, which takes the number at the
/// start of a line for Docker's clock.
std::string with_bytes_spelt(std::string_view printed) {
  static const Pattern colour(R"(\x1b\[[0-9;?]*[A-Za-z])");
  const std::string raw = colour.replace(std::string(printed), "");
  std::string text;
  for (size_t at = 0; at < raw.size();) {
    const std::string_view line = line_at(raw, at);
    at += line.size() + 1;
    const std::string plain = with_plain_spacing(std::string(line));
    if (printable(plain) == plain) {
      text += plain + '\n';
      continue;
    }
    for (const unsigned char byte : line)
      text += byte >= ' ' && byte <= '~' ? std::string(1, static_cast<char>(byte))
                                         : fmt::format("<x{:02x}>", byte);
    text += '\n';
  }
  return text;
}

/// Without what can only be about the machine or the compiler.
std::string without_measurements(std::string text) {
  static const Pattern of_ptxas(R"(^(?:ptxas (?:info|warning) *:| +\d+ bytes stack frame).*)");
  static const Pattern of_gnu_time(R"(^(?:[\d.]+user [\d.]+system|\d+inputs\+\d+outputs) .*)");
  static const Pattern blanks(R"([ \t]+)");
  static const Pattern alone(
      fmt::format(R"((?i)\btmpxft_[\w-]+|\b\d+m[\d.]+s\b|\b{} *(?:fps|[kmgt]?flops|s/it)"
                  R"(|(?:[kmgt]?i?b|bytes|it|items|tok|tokens|samples|[kmgt]?flop)/s(?:ec)?)\b)",
                  amount_pattern));
  static const Pattern labelled(fmt::format(
      R"((?i)((?:\b|_)(?:(?:run|wall|cpu|gpu|kernel|execution)[ _]?time|elapsed(?:[ _]time)?){2}))"
      R"({0}(?::[\d:.]+|{1})?)"
      R"(|((?:^ ?time|\btook|\b(?:done|passed|finished|completed)(?: in)?)[ :=(]+){0}{1})",
      amount_pattern, time_unit_pattern, label_end_pattern));
  text = blanks.replace(of_gnu_time.replace(of_ptxas.replace(std::move(text), ""), ""), " ");
  return labelled.replace(alone.replace(std::move(text), "_"), "\\1\\2_");
}

/// With \1 and \2 around what looks like a timing or an address, and may yet be a result.
std::string with_doubts_marked(std::string text) {
  static const std::string timing =
      fmt::format(R"(^[IWEF]\d{{4}} [\d:.]+ \d+|\b\d{{4}}-\d\d-\d\dT?|\d+:\d\d:\d\d(?:[.,]\d+)?)"
                  R"(|\b{}(?: *\w+/s(?:ec)?\b|{}))",
                  amount_pattern, time_unit_pattern);
  static const Pattern doubtful(fmt::format(
      R"((?i)({0}|\b0x[57][0-9a-f]{{11}}\b))"
      R"(|((?:\b|_)(?:(?:total)?time|timing|duration|took|latency|throughput|bandwidth|speed-?up)"
      R"(|[gt]flops|[num]s|seconds){1})({0}|{2}))",
      timing, label_end_pattern, amount_pattern));
  return doubtful.replace(std::move(text), "\\2\1\\1\\3\2");
}

/// Returns the line as its group has it.
const std::string& add_to_its_group(CommandOutput& output, std::string_view line) {
  static const Pattern value(
      R"(\x01[^\x02]*\x02|-?\b(?:0x[0-9a-fA-F]+|\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)\b)");
  std::string shape;
  std::string shown;
  Strings values;
  CommandOutput::Columns doubtful;
  size_t at = 0;
  while (const auto found = value.find(line, at)) {
    const std::string before(line.substr(at, offset_in(line, *found) - at));
    const bool is_doubtful = found->starts_with('\1');
    if (is_doubtful) doubtful.push_back(values.size());
    values.emplace_back(is_doubtful ? found->substr(1, found->size() - 2) : *found);
    shape += before + (is_doubtful ? '\1' : '\n');
    shown += before + (is_doubtful ? "_" : values.back());
    at = offset_in(line, *found) + found->size();
  }
  shape += line.substr(at);
  // Each column's trait has a copy.
  if (constexpr size_t longest = 100; shape.size() > longest)
    shape = shape.substr(0, longest) + Hasher().field(shape).finish();
  CommandOutput::Group& group = output.groups[shape];
  group.doubtful = std::move(doubtful);
  group.columns.resize(values.size());
  for (size_t i = 0; i < values.size(); ++i) group.columns[i].push_back(std::move(values[i]));
  return group.lines.emplace_back(shown.append(line.substr(at)));
}

double as_double(const std::string& text) { return std::strtod(text.c_str(), nullptr); }

/// The numbers in the order of their keys, and those of one key from the least.
Strings sorted_by_keys(const Strings& numbers, const std::vector<size_t>& keys) {
  struct Entry {
    size_t key;
    double value;
    const std::string* text;
  };
  std::vector<Entry> entries;
  for (size_t i = 0; i < numbers.size(); ++i)
    entries.push_back({keys[i], as_double(numbers[i]), &numbers[i]});
  std::sort(entries.begin(), entries.end(), [](const Entry& one, const Entry& other) {
    if (one.key != other.key) return one.key < other.key;
    return one.value != other.value ? one.value < other.value : *one.text < *other.text;
  });
  Strings sorted;
  for (const Entry& entry : entries) sorted.push_back(*entry.text);
  return sorted;
}

}  // namespace

Strings CommandOutput::Group::sorted(size_t column) const {
  return sorted_by_keys(columns.at(column), std::vector<size_t>(lines.size()));
}

Strings CommandOutput::Group::rows(const Columns& of) const {
  // With a letter first, a row is never taken for a number that was rounded.
  Strings all(lines.size(), "r");
  for (const size_t column : of) {
    for (size_t i = 0; i < all.size(); ++i) all[i] += '\n' + columns.at(column)[i];
  }
  return all;
}

Strings CommandOutput::Group::sorted_rows(const Columns& of, const Columns& rounded) const {
  const Strings as_they_came = rows(of);
  Strings all = as_they_came;
  std::ranges::sort(all);
  std::vector<size_t> ranks;
  for (const std::string& row : as_they_came)
    ranks.push_back(std::ranges::lower_bound(all, row) - all.begin());
  for (const size_t column : rounded) append(all, sorted_by_keys(columns.at(column), ranks));
  return all;
}

CommandOutput read_output(std::string_view printed) {
  static const Pattern progress(R"(\A\[ ?\d+(?:%|/\d+)\] )");
  CommandOutput output;
  for (const std::string& whole :
       lines_of(with_doubts_marked(without_measurements(with_bytes_spelt(printed))))) {
    const std::string line = trim(whole);
    if (const auto count = progress.find(line)) {
      // A parallel build gives its counts to other steps in each run.
      add_to_its_group(output, fmt::format("\1{}\2 of a build", *count));
      add_to_its_group(output, line.substr(count->size()));
    } else if (!line.empty()) {
      output.order.push_back(std::hash<std::string>()(add_to_its_group(output, line)));
    }
  }
  for (auto& [shape, group] : output.groups) std::ranges::sort(group.lines);
  return output;
}

std::string_view after_the_tests(std::string_view printed) {
  static const Pattern of_a_runner(
      R"(^(?:Total Test time|\s+\d+ - .* \(|Errors while running CTest|Use "--rerun-failed).*)"
      R"(|\[  (?:PASSED |FAILED |SKIPPED) \].*|\b\d+ (?:FAILED|DISABLED) TEST.*)"  // GoogleTest
      R"(|\d+ (?:passed|failed|skipped).* in [\d.]+s.*)");                         // pytest
  size_t end = 0;
  while (const auto found = of_a_runner.find(printed, end))
    end = offset_in(printed, *found) + found->size();
  return end == 0 ? "" : printed.substr(end);
}

bool differ_by_rounding(const Strings& one, const Strings& other) {
  const auto is_real = [](const std::string& number) {
    return !contains(number, "0x") && number.find_first_of(".eE") != std::string::npos;
  };
  const auto is_close = [](const std::string& left, const std::string& right) {
    if (left.starts_with('r') || right.starts_with('r')) return left == right;
    return left == right ||
           std::abs(as_double(left) - as_double(right)) <= 1e-4 + 1e-3 * std::abs(as_double(right));
  };
  return (any_of(one, is_real) || any_of(other, is_real)) &&
         std::ranges::equal(one, other, is_close);
}

}  // namespace curepro
