#include "workflow/guards/guard_status.hpp"

#include "judge/fit_range.hpp"
#include "toolchain/releases.hpp"

namespace curepro {
namespace {

Truth truth_at(const Expression& condition, const VersionPoint& point) {
  const auto value = condition.value(point);
  if (!value) return Truth::unknown;
  return *value != 0 ? Truth::yes : Truth::no;
}

Truth truth_in(const Expression& condition, const CudaVersion& version) {
  return truth_at(condition, {version.nvcc, cccl_of(version.nvcc)});
}

std::string range_where(const std::function<Truth(const CudaVersion&)>& test) {
  std::vector<Sight> sights;
  for (const CudaVersion& version : all_versions()) {
    if (const Truth truth = test(version); truth != Truth::unknown)
      sights.push_back({version, truth == Truth::yes});
  }
  const std::string range = fit_range(sights);
  return range.empty() ? "none" : range;
}

VersionPoint grid_point(int major, int minor, int third) {
  return {Version{major, minor, third}, Version{major, minor, third}};
}

constexpr int highest_major = 20;

/// Whether any version, past or to come, makes `side` equal to the number. A bound just below a
/// major version, as in `> 11999`, is a way to name that version.
bool is_encodable(const Expression& side, int64_t number) {
  const bool of_cccl = side.uses("$cccl");
  for (int major = 0; major <= (of_cccl ? 9 : highest_major); ++major) {
    for (int minor = 0; minor <= (of_cccl ? 20 : 9); ++minor) {
      const auto low = side.value(grid_point(major, minor, 0));
      const auto high = side.value(grid_point(major, minor, of_cccl ? 20 : 199));
      if (!low || !high || (major == 0 && number == 0)) return true;
      if (major == 0 || (!of_cccl && major < 3 && *low > highest_major)) continue;
      // A third number below 10 is an update, and nvcc tells only its build.
      const bool names_update =
          !of_cccl && number > *low && number < *low + 10 && *low != 0 && side.uses("$major");
      if ((number >= *low && number <= *high && !names_update) ||
          (minor == 0 && number == *low - 1))
        return true;
    }
  }
  return false;
}

std::string encoding_mistake(const Expression& test) {
  if (has(std::array{"<", ">", "<=", ">=", "==", "!="}, test.token)) {
    for (const size_t left : {0, 1}) {
      const Expression& side = test.operands[left];
      const auto number = test.operands[1 - left].value({});
      if (!number || !side.uses() || is_encodable(side, *number)) continue;
      const bool of_cccl = side.uses("$cccl");
      const Version example = of_cccl ? Version{2, 7, 0} : Version{12, 8, 93};
      return fmt::format("{} is no version in this encoding, where {} {} is {}", *number,
                         of_cccl ? "CCCL" : "nvcc", example.str(),
                         side.value({example, example}).value_or(0));
    }
  }
  for (const Expression& operand : test.operands) {
    if (std::string mistake = encoding_mistake(operand); !mistake.empty()) return mistake;
  }
  return "";
}

/// A right test asks about the minor number only in the few major versions that it names.
bool tests_minor_of_every_major(const Expression& test) {
  if (!test.uses("$major") && !test.uses("$cccl_major")) return false;
  int majors = 0;
  for (int major = -highest_major; major <= 2 * highest_major; ++major) {
    std::set<Truth> truths;
    for (int minor = 0; minor <= 9; ++minor)
      truths.insert(truth_at(test, grid_point(major, minor, 50)));
    if (truths.contains(Truth::yes) && truths.contains(Truth::no)) ++majors;
  }
  return majors > 8;
}

GuardStatus status_over(const Expression& condition, const std::vector<CudaVersion>& versions) {
  std::set<Truth> truths;
  for (const CudaVersion& version : versions) truths.insert(truth_in(condition, version));
  if (truths.contains(Truth::yes) && truths.contains(Truth::no)) return GuardStatus::live;
  if (truths.contains(Truth::unknown)) return GuardStatus::unknown;
  return truths.contains(Truth::yes) ? GuardStatus::always : GuardStatus::never;
}

/// That of each comparison with a version in it.
void add_statuses(const Expression& test, const std::vector<CudaVersion>& versions,
                  std::set<GuardStatus>& statuses) {
  if (test.token != "&&" && test.token != "||" && test.token != "!") {
    statuses.insert(status_over(test, versions));
    return;
  }
  for (const Expression& operand : test.operands) add_statuses(operand, versions, statuses);
}

/// Where the version lets it be true or, if other macros can always make it so, where the version
/// alone does.
std::optional<std::string> range_of_condition(const Expression& condition) {
  const auto ever = [&](const Expression& test, Truth truth) {
    return any_of(all_versions(), [&](auto& version) { return truth_in(test, version) == truth; });
  };
  const Expression test = *condition.version_part();
  if (!ever(test, Truth::yes) && !ever(test, Truth::no)) return std::nullopt;
  const bool can_forbid = ever(condition, Truth::no);
  return range_where([&](const CudaVersion& version) {
    if (!can_forbid || truth_in(test, version) == Truth::unknown) return truth_in(test, version);
    return truth_in(condition, version) == Truth::no ? Truth::no : Truth::yes;
  });
}

}  // namespace

void judge_guard(const Expression& condition, const std::vector<Enclosing>& around,
                 const Range& supported, Guard& guard) {
  const Expression test = *condition.version_part();
  std::vector<CudaVersion> reaching = all_versions();
  std::erase_if(reaching, [&](const CudaVersion& version) {
    return supported.contains(version) == Truth::no || any_of(around, [&](const Enclosing& outer) {
             return truth_in(outer.condition, version) == (outer.holds ? Truth::no : Truth::yes);
           });
  });
  guard.holds_for = range_of_condition(condition);
  guard.detail = encoding_mistake(test);
  if (guard.detail.empty() && tests_minor_of_every_major(test))
    guard.detail = "it tests the minor number whatever the major one is";
  if (!guard.detail.empty()) {
    guard.status = GuardStatus::miswritten;
    return;
  }
  guard.status = status_over(condition, reaching);
  guard.version_is_moot = guard.status == GuardStatus::never || guard.status == GuardStatus::always;
  if (reaching.empty()) guard.detail = "no supported release reaches it";
  if (guard.status != GuardStatus::unknown) return;
  std::set<GuardStatus> statuses;
  add_statuses(test, reaching, statuses);
  if (statuses.contains(GuardStatus::unknown)) {
    guard.detail = "it compares a version with something that is not known";
  } else if (statuses.contains(GuardStatus::live)) {
    guard.status = GuardStatus::live;
  } else {
    guard.version_is_moot = true;
    guard.detail = "only its other conditions decide";
  }
}

void compare_with_case(const Expression& condition, const Subject& row, const Range& supported,
                       Guard& guard) {
  const Expression test = *condition.version_part();
  const auto has_bug = [&](const CudaVersion& version) {
    return row.variant->affects(version) != Truth::no;
  };
  // The workaround may be in the #else.
  const bool is_in_else = guard.holds_for != "none" &&
                          !any_of(all_versions(),
                                  [&](auto& version) {
                                    return has_bug(version) && truth_in(test, version) != Truth::no;
                                  }) &&
                          truth_in(test, all_versions().back()) == Truth::yes;
  const auto is_on = [&](const CudaVersion& version) {
    return truth_in(test, version) == (is_in_else ? Truth::no : Truth::yes);
  };
  const auto range_of = [&](const auto& holds) {
    return range_where(
        [&](const CudaVersion& version) { return holds(version) ? Truth::yes : Truth::no; });
  };
  const std::string missed = range_of([&](auto& version) {
    return supported.contains(version) != Truth::no && has_bug(version) && !is_on(version);
  });
  const bool is_wider = any_of(all_versions(), [&](auto& version) {
    return supported.contains(version) != Truth::no && !has_bug(version) && is_on(version);
  });
  guard.cited_case = row.owner->name;
  if (!guard.holds_for) return;
  guard.misses_bug = missed != "none";
  Strings parts;
  if (is_wider)
    parts.push_back(fmt::format("this workaround is on for {}, and the bug is only in {}",
                                range_of(is_on), row.variant->affected_range()));
  if (guard.misses_bug)
    parts.push_back(fmt::format("the bug is also in {}, where this guard is off", missed));
  guard.case_detail = parts.empty() ? "it is on exactly where the supported releases have the bug"
                                    : join(parts, "; ");
}

}  // namespace curepro
