#include "workflow/guards/mistakes.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

namespace curepro {
namespace {

/// CUDA and CCCL both have these numbers, and any third one.
Facts series_facts(int major, int minor) {
  return nvcc_facts({Version{major, minor}, Version{major, minor}})
      .with(Fact::cuda_build, {0, 999})
      .with(Fact::has_cccl_macros, Span::exactly(1));
}

/// Whether any version, past or to come, makes `side` equal to the number. People also write 99 for
/// the last minor version, and the number before a version for all that are older.
bool is_encodable(const Expression& side, int64_t number, bool is_bound_below) {
  const bool of_cccl = side.uses_cccl();
  const bool has_build = side.uses(Fact::cuda_major) && side.uses(Fact::cuda_build);
  for (int major = 1; major <= (of_cccl ? 9 : 100); ++major) {
    const int last_minor = of_cccl ? 20 : 10;
    for (int minor = 0; minor <= last_minor + 1; ++minor) {
      const Span span = side.value(series_facts(major, minor > last_minor ? 99 : minor));
      if (!span.is_bounded() || (number == span.low - 1 && (minor == 0 || is_bound_below)))
        return true;
      // CUDA 1 ended at 1.1, and no minor version has had two digits.
      if (!of_cccl && (minor == last_minor || (major == 1 && minor > 1))) continue;
      // A third number below 10 is an update, and nvcc tells only its build.
      const bool names_update = has_build && number > span.low && number < span.low + 10;
      if (number >= span.low && number <= span.high && !names_update) return true;
    }
  }
  return false;
}

std::string written(int64_t number, Notation notation) {
  if (notation == Notation::plain) return std::to_string(number);
  std::string text = std::to_string(number / 1'000'000);
  if (number % 1'000'000 != 0) text += fmt::format(".{}", number / 1000 % 1000);
  return number % 1000 == 0 ? text : fmt::format("{}.{}", text, number % 1000);
}

/// Of a comparison that has the version in its operand `place`.
std::string comparison_mistake(const Expression& test, size_t place, Notation notation) {
  const Expression& side = test.operands[place];
  const Span other = test.operands[1 - place].value({});
  // 0 and 1 ask whether there is a version at all.
  if (!side.uses_version() || !other.is_exact() || other.low <= 1) return "";
  if (side.token == "!")
    return fmt::format(
        "! applies to the version before that is compared with {}: the comparison, or the macro "
        "that holds it, lacks parentheses",
        other.low);
  if (side.is_comparison() || side.is_logical())
    return fmt::format("it compares the result of a test, which is 0 or 1, with {}", other.low);
  const bool is_bound_below =
      test.token == (place == 0 ? ">" : "<") || test.token == (place == 0 ? "<=" : ">=");
  if (is_encodable(side, other.low, is_bound_below)) return "";
  const Version example = side.uses_cccl() ? Version{2, 7, 0} : Version{12, 8, 93};
  return fmt::format("{} is no version in this encoding, where {} {} is {}",
                     written(other.low, notation), side.uses_cccl() ? "CCCL" : "nvcc",
                     example.str(),
                     written(side.value(nvcc_facts({example, example})).low, notation));
}

std::string encoding_mistake(const Expression& test, Notation notation) {
  for (size_t place = 0; place < test.operands.size(); ++place) {
    std::string mistake = test.is_comparison() ? comparison_mistake(test, place, notation) : "";
    if (mistake.empty()) mistake = encoding_mistake(test.operands[place], notation);
    if (!mistake.empty()) return mistake;
  }
  return "";
}

/// A right test asks about the minor number only in the few major versions that it names, or it is
/// reached by only one of those.
bool tests_minor_of_every_major(const Expression& test, const Moments& reaching) {
  const Fact major_number = test.uses_cccl() ? Fact::cccl_major : Fact::cuda_major;
  if (!test.uses(major_number)) return false;
  std::map<int64_t, std::set<Truth>> by_major;
  for (size_t i = 0; i < reaching.size(); ++i) {
    const Facts& facts = timeline()[i].facts;
    if (reaching[i]) by_major[facts[major_number].low].insert(test.truth(facts));
  }
  const auto is_split = [](const auto& major) {
    return major.second.size() > 1 || major.second.contains(Truth::unknown);
  };
  if (std::ranges::count_if(by_major, is_split) < 2) return false;
  int split_majors = 0;
  for (int major = -20; major <= 40; ++major) {
    std::set<Truth> truths;
    for (int minor = 0; minor <= 9; ++minor) truths.insert(test.truth(series_facts(major, minor)));
    if (truths.contains(Truth::yes) && truths.contains(Truth::no)) ++split_majors;
  }
  return split_majors > 8;
}

}  // namespace

std::string mistake_in(const Expression& test, const Moments& reaching, Notation notation) {
  if (std::string mistake = encoding_mistake(test, notation); !mistake.empty()) return mistake;
  return tests_minor_of_every_major(test, reaching)
             ? "it tests the minor number whatever the major one is"
             : "";
}

}  // namespace curepro
