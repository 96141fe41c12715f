#include "model/range.hpp"

#include "util/error.hpp"
#include "util/lists.hpp"
#include "util/pattern.hpp"

namespace curepro {

Range::Range(std::string_view text) : text_(trim(text)), alternatives_() {
  static const Pattern update(R"( *(?:update|u) *(\d)\b)");
  static const Pattern prefix(R"(\b(?:cuda[ -]?)?v?(\d))");
  static const Pattern span(R"(([\d.]+) *(?:-|–|\.\.|to) *(\d[\d.]*))");
  std::string plain = replace_all(replace_all(lower(text_), "≥", ">="), "≤", "<=");
  plain = span.replace(prefix.replace(update.replace(plain, R"(.\1)"), R"(\1)"), R"(>=\1 <=\2)");
  try {
    for (const std::string& alternative : lines_of(replace_all(plain, "||", "\n") + "\n"))
      parse_alternative(alternative);
  } catch (const Error& error) {
    throw Error(R"("{}" is not a range: {})", text_, error.what());
  }
}

Range::Bound Range::parse_bound(const std::string& comparison, const std::string& version) {
  static const Pattern whole_major(R"(\A(\d{1,4})(?:\.[x*])?\z)");
  static const Pattern whole_series(R"(\.[x*]\z)");
  const std::string major = whole_major.capture(version);
  const bool other = comparison == "!=";
  return {
      .below = other || comparison.starts_with('<'),
      .equal = !other && (comparison.empty() || comparison.ends_with('=')),
      .above = other || comparison.starts_with('>'),
      .version = parse_version(major.empty() ? whole_series.replace(version, "") : major + ".0"),
      .major_only = !major.empty()};
}

// Comparisons all have to hold. Bare versions are a list, since none could hold with another.
void Range::parse_alternative(const std::string& text) {
  static const Pattern word(R"(\A[ \t,]*(<=|>=|==|!=|<|>|=|)[ \t]*([^ \t,<>=!]+)[ \t,]*)");
  std::string rest = trim(text);
  if (rest.empty()) throw Error(R"(nothing stands where a version should; "*" is every version)");
  std::vector<Bound> comparisons;
  std::vector<Bound> listed;
  while (!rest.empty() && rest != "*") {
    const auto parts = word.groups(rest);
    if (!parts) throw Error(R"(cannot read "{}"; write one like ">=12.1 <12.6 || 13.0")", rest);
    const Bound bound = parse_bound((*parts)[1], (*parts)[2]);
    auto& list = bound.below || bound.above ? comparisons : listed;
    list.push_back(bound);
    rest.erase(0, (*parts)[0].size());
  }
  if (!listed.empty() && !comparisons.empty())
    throw Error("put || between a single version and a comparison");
  if (listed.empty()) alternatives_.push_back(comparisons);
  for (const Bound& bound : listed) alternatives_.push_back({bound});
}

bool Range::Bound::admits(const Version& nvcc, int update) const {
  auto order = nvcc.major <=> version.major;
  if (std::is_eq(order) && !major_only) order = nvcc.minor <=> version.minor;
  if (std::is_eq(order) && version.third)
    order = (version.is_build() ? nvcc.third.value_or(0) : update) <=> *version.third;
  if (std::is_eq(order)) return equal;
  return std::is_lt(order) ? below : above;
}

Truth Range::contains(const CudaVersion& version) const {
  static const std::vector<int> any_update{0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
  const auto holds = [&](int update) {
    return any_of(alternatives_, [&](const auto& bounds) {
      return all_of(bounds, [&](const Bound& bound) { return bound.admits(version.nvcc, update); });
    });
  };
  const auto& updates = version.updates.empty() ? any_update : version.updates;
  if (all_of(updates, holds)) return Truth::yes;
  return any_of(updates, holds) ? Truth::unknown : Truth::no;
}

bool Range::contains_plain(const Version& version) const {
  return contains({version, {version.third.value_or(0)}}) == Truth::yes;
}

std::vector<Version> Range::landmarks() const {
  std::vector<Version> versions;
  for (const auto& bounds : alternatives_) {
    for (const Bound& bound : bounds) versions.push_back(bound.version);
  }
  return versions;
}

}  // namespace curepro
