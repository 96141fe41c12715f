#include "judge/command_difference.hpp"

#include "judge/command.hpp"
#include "judge/statistics.hpp"
#include "util/lists.hpp"

namespace curepro {
namespace {

constexpr std::string_view passing_ending = "exits 0";

/// A test that fails on the toss of a coin passes for a difference less than once in a thousand.
constexpr int runs_of_a_steady_difference = 5;

/// The lines of a group that the other run lacks, or else the trait's value.
Strings shown_of(const Trait& trait, const RunResults& run, const RunResults& other) {
  if (!trait.is_of_output()) return trait.value_in(run);
  const auto lines_in = [&](const RunResults& results) {
    const auto group = results.output.groups.find(trait.name);
    return group == results.output.groups.end() ? Strings{} : group->second.lines;
  };
  Strings lines;
  std::ranges::set_difference(lines_in(run), lines_in(other), std::back_inserter(lines));
  return lines;
}

}  // namespace

RunResults results_of(const CommandRun& run) {
  RunResults results{is_told_by_tests(run) ? std::string(passing_ending) : run.result.summary()};
  for (const auto& [name, test] : run.tests) results.tests[name] = state_of(run.tests, name);
  if (run.tests.empty()) results.output = read_output(run.result.output);
  return results;
}

Strings Trait::value_in(const RunResults& run) const {
  if (kind == Kind::ending) return {run.ending};
  if (kind == Kind::order) return {run.output.order};
  if (kind == Kind::test) {
    const auto test = run.tests.find(name);
    return {name_of(test == run.tests.end() ? TestState::not_run : test->second)};
  }
  const auto group = run.output.groups.find(name);
  if (group == run.output.groups.end()) return {};
  return kind == Kind::lines ? Strings{std::to_string(group->second.lines.size())}
                             : group->second.columns.at(column);
}

void RunComparison::add(Assembler side, RunResults run) {
  Runs& runs = side == Assembler::own ? own_ : reference_;
  // There may be hundreds, nearly all alike.
  const auto* twin = first_where(runs, [&](const auto& earlier) { return *earlier == run; });
  auto kept = twin != nullptr ? *twin : std::make_shared<const RunResults>(std::move(run));
  runs.push_back(std::move(kept));
}

std::optional<Assembler> RunComparison::wanted() const {
  const int own = runs(Assembler::own);
  const int reference = runs(Assembler::reference);
  const Assembler in_turn = reference < own ? Assembler::reference : Assembler::own;
  if (reference < (repeat_ > 0 ? repeat_ : least_runs)) return in_turn;
  if (repeat_ > 0) return std::nullopt;
  int hits = 0;
  for (const TraitVerdict& verdict : verdicts()) {
    if (verdict.kind == TraitVerdict::Kind::differs) return std::nullopt;
    if (verdict.kind == TraitVerdict::Kind::unsure) hits = std::max(hits, verdict.hits);
  }
  if (hits == 0) return std::nullopt;
  // In turn, so that a flaky test soon shows itself with the reference.
  return has_own_runs_enough(hits) ? Assembler::reference : in_turn;
}

bool RunComparison::has_own_runs_enough(int hits) const {
  const int own = runs(Assembler::own);
  if (hits < own) return rate_is_bounded(hits, own);
  return repeat_ > 0 || own >= runs_of_a_steady_difference;
}

int RunComparison::reference_runs_for(int hits) const {
  const int own = runs(Assembler::own);
  return hits == own && repeat_ == 0 ? runs_of_a_steady_difference : runs_to_rule_out(hits, own);
}

TraitVerdict::Kind RunComparison::sureness(int hits) const {
  if (!has_own_runs_enough(hits)) return TraitVerdict::Kind::unsure;
  const int needed = reference_runs_for(hits);
  if (runs(Assembler::reference) >= needed) return TraitVerdict::Kind::differs;
  return needed > most_unasked_runs ? TraitVerdict::Kind::too_rare : TraitVerdict::Kind::unsure;
}

std::vector<Trait> RunComparison::traits() const {
  std::set<std::string> tests;
  std::map<std::string, size_t> groups;
  for (const Runs* side : {&own_, &reference_}) {
    for (const auto& run : std::set(side->begin(), side->end())) {
      for (const auto& [name, state] : run->tests) tests.insert(name);
      for (const auto& [name, group] : run->output.groups) groups[name] = group.columns.size();
    }
  }
  std::vector<Trait> all{{Trait::Kind::ending}};
  for (const std::string& name : tests) all.push_back({Trait::Kind::test, name});
  // What a test runner prints only repeats its report. What a failing reference prints is no guide.
  if (!tests.empty() || any_of(reference_, [](auto& run) { return run->ending != passing_ending; }))
    return all;
  for (const auto& [name, columns] : groups) {
    all.push_back({Trait::Kind::lines, name});
    for (size_t column = 0; column < columns; ++column)
      all.push_back({Trait::Kind::numbers, name, column});
  }
  all.push_back({Trait::Kind::order});
  return all;
}

bool RunComparison::is_unlike_reference(const Trait& trait, const RunResults& run) const {
  return trait.value_in(run) != trait.value_in(*reference_.at(0));
}

TraitVerdict RunComparison::judge(const Trait& trait) const {
  using VerdictKind = TraitVerdict::Kind;
  const RunResults& guide = *reference_.at(0);
  const Strings wanted = trait.value_in(guide);
  const auto is_unlike = [&](const auto& run) { return trait.value_in(*run) != wanted; };
  const auto is_wanted = [&](TestState state) {
    return trait.kind == Trait::Kind::test && wanted[0] == name_of(state);
  };
  TraitVerdict verdict{trait, VerdictKind::same,
                       static_cast<int>(std::ranges::count_if(own_, is_unlike))};
  const auto* hit = first_where(own_, is_unlike);
  const auto* wavering = first_where(reference_, is_unlike);
  if (hit != nullptr || wavering != nullptr) {
    const RunResults& other = hit != nullptr ? **hit : **wavering;
    verdict.own = shown_of(trait, other, guide);
    verdict.reference = shown_of(trait, guide, other);
  } else if (!trait.is_of_output()) {
    verdict.own = verdict.reference = wanted;
  }
  const bool is_steady = verdict.hits == runs(Assembler::own);
  if (wavering != nullptr) {
    verdict.kind = VerdictKind::flaky;
  } else if (is_wanted(TestState::fails) ||
             (trait.kind == Trait::Kind::ending && wanted[0] != passing_ending)) {
    verdict.kind = is_steady ? VerdictKind::reference_fails : VerdictKind::flaky;
    if (hit == nullptr) verdict.kind = VerdictKind::fails_with_both;
  } else if (hit == nullptr) {
    verdict.kind = VerdictKind::same;
  } else if (trait.kind == Trait::Kind::order) {
    verdict.kind = is_steady ? VerdictKind::reordered : VerdictKind::flaky;
  } else if (trait.kind == Trait::Kind::test &&
             (is_wanted(TestState::not_run) || verdict.own[0] == name_of(TestState::not_run))) {
    verdict.kind = VerdictKind::not_run;
  } else if (trait.kind == Trait::Kind::numbers && all_of(own_, [&](const auto& run) {
               return !is_unlike(run) || differ_by_rounding(trait.value_in(*run), wanted);
             })) {
    verdict.kind = VerdictKind::rounding;
  } else {
    verdict.kind = sureness(verdict.hits);
  }
  return verdict;
}

std::vector<TraitVerdict> RunComparison::verdicts() const {
  using VerdictKind = TraitVerdict::Kind;
  std::vector<TraitVerdict> all;
  bool output_wavers = false;
  bool output_changes = false;
  for (const Trait& trait : traits()) {
    const TraitVerdict& verdict = all.emplace_back(judge(trait));
    if (!trait.is_of_output() || trait.kind == Trait::Kind::order) continue;
    output_wavers = output_wavers || verdict.kind == VerdictKind::flaky;
    output_changes = output_changes || verdict.kind != VerdictKind::same;
  }
  for (TraitVerdict& verdict : all) {
    // Where the output has chance in it, a line that comes now and then is more of that.
    if (output_wavers && verdict.trait.is_of_output() && verdict.hits > 0 &&
        verdict.hits < runs(Assembler::own))
      verdict.kind = VerdictKind::flaky;
  }
  // Parallel builds and threads print in any order.
  if (all.back().trait.kind == Trait::Kind::order &&
      (output_changes || all.back().kind == VerdictKind::flaky))
    all.pop_back();
  return all;
}

}  // namespace curepro
