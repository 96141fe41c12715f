#include "workflow/guards/citations.hpp"

namespace curepro {

Citations::Citations(const Subjects& known) {
  static const Pattern on_github(R"(github\.com/([^/]+/[^/]+)/(?:issues|pull)/(\d+))");
  static const Pattern scheme(R"(\Ahttps?://(?:www\.)?|/\z)");
  for (const Subject& row : known) {
    if (!patterns_.empty() && patterns_.back().second->owner == row.owner) continue;
    Strings names{escape_pattern(row.owner->name)};
    for (const std::string& link : row.owner->links) {
      names.push_back(escape_pattern(scheme.replace(link, "")));
      if (const auto parts = on_github.groups(link))
        names.push_back(escape_pattern((*parts)[1] + "#" + (*parts)[2]));
    }
    patterns_.emplace_back(fmt::format(R"((?i)(?:\A|[^\w-])(?:{})(?:[^\w-]|\z))", join(names, "|")),
                           &row);
  }
}

const Subject* Citations::cited_in(std::string_view comments) const {
  for (const auto& [pattern, row] : patterns_) {
    if (pattern.found_in(comments)) return row;
  }
  return nullptr;
}

void compare_with_case(const Expression& test, const Subject& row, const Range& supported,
                       Guard& guard) {
  guard.cited_case = row.owner->name;
  if (!guard.holds_for) return;
  const auto range_of = [](const auto& holds) {
    return range_where(
        [&](const Moment& moment) { return holds(moment) ? Truth::yes : Truth::no; });
  };
  const auto has_bug = [&](const Moment& moment) {
    return row.variant->affects(moment.version) != Truth::no;
  };
  // The workaround may be in the #else.
  const auto may_hold_for_bug = [&](const Moment& moment) {
    return has_bug(moment) && test.truth(moment.facts) != Truth::no;
  };
  const bool is_in_else = guard.holds_for != "none" && range_of(may_hold_for_bug) == "none" &&
                          test.truth(timeline().back().facts) == Truth::yes;
  const auto is_on = [&](const Moment& moment) {
    return test.truth(moment.facts) == (is_in_else ? Truth::no : Truth::yes);
  };
  const auto is_off = [&](const Moment& moment) {
    return test.truth(moment.facts) == (is_in_else ? Truth::yes : Truth::no);
  };
  const std::string missed = range_of([&](const Moment& moment) {
    return moment.may_be_in(supported) && has_bug(moment) && is_off(moment);
  });
  const std::string needless = range_of([&](const Moment& moment) {
    return moment.may_be_in(supported) && !has_bug(moment) && is_on(moment);
  });
  guard.misses_bug = missed != "none";
  Strings parts;
  if (needless != "none")
    parts.push_back(fmt::format("this workaround is on for {}, and the bug is only in {}",
                                range_of(is_on), row.variant->affected_range()));
  if (guard.misses_bug)
    parts.push_back(fmt::format("the bug is also in {}, where this guard is off", missed));
  guard.case_detail = parts.empty() ? "it is on exactly where the supported releases have the bug"
                                    : join(parts, "; ");
}

}  // namespace curepro
