#include "judge/command_output.hpp"

#include <cmath>

#include "compiler/printed_text.hpp"
#include "util/hash.hpp"
#include "util/lists.hpp"
#include "util/pattern.hpp"

namespace curepro {
namespace {

std::string without_timings(std::string text) {
  static const std::string amount = R"(\d[\d,]*(?:\.\d+)?(?:e[-+]?\d+)?)";
  static const Pattern clock(
      R"(^[IWEF]\d{4} [\d:.]+ +\d+|\b\d{4}-\d\d-\d\dT?|\d+:\d\d:\d\d(?:[.,]\d+)?|\b\d+m[\d.]+s\b)");
  static const Pattern with_unit(
      R"((?i)\b)" + amount +
      R"( *(?:[nuµμm]?s(?:ecs?)?|(?:milli|micro|nano)?seconds?|minutes?|cycles|fps|[kmgt]?flops|\w+/s(?:ec)?)\b)");
  static const Pattern with_label(
      R"((?i)((?:\b|_)(?:(?:run|wall|cpu|gpu|kernel|total)?time|timing|elapsed|duration|took|latency|throughput|bandwidth|speed-?up|[gt]flops|[num]s|seconds))"
      R"((?: (?:taken|elapsed|spent|used|per \w+))?(?: ?[(\[][\w/]+[)\]])?["' \t:=]+))" +
      amount);
  text = with_unit.replace(clock.replace(std::move(text), "_"), "_");
  return with_label.replace(std::move(text), "\\1_");
}

std::string without_chance(std::string text) {
  static const Pattern of_ptxas(R"(^(?:ptxas (?:info|warning) *:| +\d+ bytes stack frame).*)");
  static const Pattern progress(R"(^\[ *\d+(?:%|/\d+)\] )");
  static const Pattern passing(R"(\b0x[57][0-9a-f]{11}\b|\btmpxft_[\w-]+)");
  static const Pattern blanks(R"([ \t]+)");
  text = progress.replace(of_ptxas.replace(std::move(text), ""), "");
  return blanks.replace(without_timings(passing.replace(std::move(text), "_")), " ");
}

std::vector<double> sorted_values(const Strings& column) {
  std::vector<double> values;
  for (const std::string& number : column) values.push_back(std::strtod(number.c_str(), nullptr));
  std::ranges::sort(values);
  return values;
}

}  // namespace

CommandOutput read_output(std::string_view printed) {
  static const Pattern number(R"(-?\b(?:0x[0-9a-fA-F]+|\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)\b)");
  CommandOutput output;
  Hasher order;
  for (const std::string& whole : lines_of(without_chance(plain_text(printed)))) {
    const std::string line = trim(whole);
    if (line.empty()) continue;
    order.field(line);
    std::string shape;
    Strings numbers;
    size_t at = 0;
    while (const auto found = number.find(line, at)) {
      shape += line.substr(at, offset_in(line, *found) - at) + '\n';
      numbers.emplace_back(*found);
      at = offset_in(line, *found) + found->size();
    }
    CommandOutput::Group& group = output.groups[shape + line.substr(at)];
    group.lines.push_back(line);
    group.columns.resize(numbers.size());
    for (size_t i = 0; i < numbers.size(); ++i) group.columns[i].push_back(numbers[i]);
  }
  for (auto& [shape, group] : output.groups) {
    std::ranges::sort(group.lines);
    for (Strings& column : group.columns) std::ranges::sort(column);
  }
  output.order = order.finish();
  return output;
}

bool differ_by_rounding(const Strings& one, const Strings& other) {
  const auto is_real = [](const std::string& number) {
    return !contains(number, "0x") && number.find_first_of(".eE") != std::string::npos;
  };
  const auto is_close = [](double left, double right) {
    return std::abs(left - right) <= 1e-4 + 1e-3 * std::abs(right);
  };
  return (any_of(one, is_real) || any_of(other, is_real)) &&
         std::ranges::equal(sorted_values(one), sorted_values(other), is_close);
}

}  // namespace curepro
