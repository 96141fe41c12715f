#include "workflow/upgrade/comparison.hpp"

namespace curepro {
namespace {

/// Whether a symptom that was not there before does another kind of harm, and more than warn.
bool fails_worse(const RowEvidence& evidence, const Standing& from, const Standing& to) {
  return any_of(to.symptoms, [&](const std::string& symptom) {
    const std::optional<Impact> impact = evidence.impact_of(symptom);
    const auto is_as_bad = [&](const std::string& earlier) {
      return earlier == symptom || (impact && evidence.impact_of(earlier) == impact);
    };
    return impact != Impact::warning && !any_of(from.symptoms, is_as_bad);
  });
}

/// A bug that is there afterwards and not known to be there before counts as new.
Shift shift_between(const RowEvidence& evidence, const Standing& from, const Standing& to) {
  const bool had_bug = from.finding == Finding::bug;
  if (to.finding == Finding::unknown) return Shift::unknown;
  if (to.finding == Finding::correct) return had_bug ? Shift::goes : Shift::absent;
  return had_bug && !fails_worse(evidence, from, to) ? Shift::stays : Shift::comes;
}

SetupChange change_between(const RowEvidence& evidence, const Standing& from, const Standing& to) {
  SetupChange change{from, to, shift_between(evidence, from, to)};
  if (from.setup.toolchain.empty() || to.setup.toolchain.empty()) return change;
  change.also_differs = other_changes(from.setup, to.setup);
  if (change.shift != Shift::goes || change.also_differs.empty()) return change;
  const bool other_host = !alike(from.setup, to.setup, {Aspect::host});
  change.shift = Shift::unknown;
  change.to = {{Finding::unknown,
                fmt::format("correct afterwards, but {}{}", join(change.also_differs, ", and "),
                            other_host ? "; name one compiler with --host" : ""),
                to.setup}};
  return change;
}

Standings partners_of(const Standing& one, Standings others) {
  std::erase_if(others, [&](const Standing& other) {
    return !alike(one.setup, other.setup, aspects::beside_toolkit);
  });
  return others;
}

}  // namespace

std::vector<SetupChange> compare_standings(const RowEvidence& evidence, const CellEnds& ends,
                                           const Standings& before, const Standings& after) {
  const auto between = [&](const Standing& from, const Standing& to) {
    return change_between(evidence, from, to);
  };
  if (before.empty() && after.empty())
    return {between(evidence.stand_in(ends.from, nullptr), evidence.stand_in(ends.to, nullptr))};
  std::vector<SetupChange> changes;
  // To be correct in some other setup says little, and a failure in any setup says much.
  std::vector<SetupChange> weak;
  for (const Standing& to : after) {
    const Standings partners = partners_of(to, before);
    for (const Standing& from : partners) changes.push_back(between(from, to));
    if (before.empty()) changes.push_back(between(evidence.stand_in(ends.from, &to.setup), to));
    if (!partners.empty()) continue;
    auto& list = to.finding == Finding::correct ? weak : changes;
    for (const Standing& from : before) list.push_back(between(from, to));
  }
  if (changes.empty() && !weak.empty()) return weak;
  for (const Standing& from : before) {
    if (partners_of(from, after).empty())
      changes.push_back(between(from, evidence.stand_in(ends.to, &from.setup)));
  }
  return changes;
}

}  // namespace curepro
