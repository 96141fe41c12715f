#include "judge/command_difference.hpp"

#include "judge/command.hpp"
#include "judge/statistics.hpp"
#include "util/lists.hpp"

namespace curepro {
namespace {

constexpr std::string_view passing_ending = "exits 0";
constexpr std::string_view ending_of_a_suite = "gets through its tests";

bool is_good_ending(std::string_view ending) {
  return ending == passing_ending || ending == ending_of_a_suite;
}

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

using SharedRuns = std::vector<std::shared_ptr<const RunResults>>;

/// The lines that every run ends with, from the last.
std::vector<size_t> steady_end_of(const SharedRuns& runs) {
  const std::vector<size_t>& first = runs.at(0)->output.order;
  std::vector<size_t> last(first.rbegin(), first.rend());
  for (const auto& run : runs) {
    const std::vector<size_t>& order = run->output.order;
    last.erase(std::mismatch(last.begin(), last.end(), order.rbegin(), order.rend()).first,
               last.end());
  }
  return last;
}

}  // namespace

RunResults results_of(const CommandRun& run) {
  RunResults results{is_told_by_tests(run) ? std::string(ending_of_a_suite) : run.result.summary()};
  for (const auto& [name, test] : run.tests) results.tests[name] = state_of(run.tests, name);
  // What a test runner prints only repeats its report.
  const std::string_view printed = run.result.output;
  results.output = read_output(run.tests.empty() ? printed : after_the_tests(printed));
  return results;
}

Strings Trait::value_in(const RunResults& run) const {
  if (kind == Kind::ending) return {run.ending};
  if (kind == Kind::test) {
    const auto test = run.tests.find(name);
    return {name_of(test == run.tests.end() ? TestState::not_run : test->second)};
  }
  const auto group = run.output.groups.find(name);
  if (group == run.output.groups.end()) return {};
  if (kind == Kind::lines) return {std::to_string(group->second.lines.size())};
  if (kind == Kind::rows) return group->second.sorted_rows(columns, rounded);
  if (kind == Kind::order) return group->second.rows(columns);
  Strings numbers;
  for (const size_t column : columns) append(numbers, group->second.sorted(column));
  return numbers;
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

bool RunComparison::is_unlike_reference(const Trait& trait, const RunResults& run) const {
  return trait.value_in(run) != trait.value_in(*reference_.at(0));
}

void RunComparison::show(TraitVerdict& verdict) const {
  const auto is_unlike = [&](auto& run) { return is_unlike_reference(verdict.trait, *run); };
  const auto* unlike = first_where(verdict.hits > 0 ? own_ : reference_, is_unlike);
  const RunResults& guide = *reference_.at(0);
  const RunResults& other = unlike != nullptr ? **unlike : guide;
  verdict.own = shown_of(verdict.trait, other, guide);
  verdict.reference = shown_of(verdict.trait, guide, other);
}

TraitVerdict RunComparison::judge(const Trait& trait) const {
  using VerdictKind = TraitVerdict::Kind;
  const RunResults& guide = *reference_.at(0);
  const Strings wanted = trait.value_in(guide);
  // Runs that are alike are one object, and a value may be long.
  std::map<const RunResults*, bool> known{{&guide, false}};
  const auto is_unlike = [&](const auto& run) {
    const auto [entry, is_new] = known.emplace(run.get(), false);
    if (is_new) entry->second = trait.value_in(*run) != wanted;
    return entry->second;
  };
  const auto is_wanted = [&](TestState state) {
    return trait.kind == Trait::Kind::test && wanted[0] == name_of(state);
  };
  TraitVerdict verdict{trait, VerdictKind::same,
                       static_cast<int>(std::ranges::count_if(own_, is_unlike))};
  const auto* hit = first_where(own_, is_unlike);
  const auto* wavering = first_where(reference_, is_unlike);
  if (!trait.is_of_output()) show(verdict);
  const bool is_steady = verdict.hits == runs(Assembler::own);
  if (wavering != nullptr) {
    verdict.kind = VerdictKind::flaky;
  } else if (is_wanted(TestState::fails) ||
             (trait.kind == Trait::Kind::ending && !is_good_ending(wanted[0]))) {
    verdict.kind = is_steady ? VerdictKind::reference_fails : VerdictKind::flaky;
    if (hit == nullptr) verdict.kind = VerdictKind::fails_with_both;
  } else if (hit == nullptr) {
    verdict.kind = VerdictKind::same;
  } else if (trait.kind == Trait::Kind::order) {
    verdict.kind = is_steady ? VerdictKind::reordered : VerdictKind::flaky;
  } else if (trait.kind == Trait::Kind::test &&
             (is_wanted(TestState::not_run) || verdict.own[0] == name_of(TestState::not_run))) {
    verdict.kind = VerdictKind::not_run;
  } else if ((trait.kind == Trait::Kind::numbers || !trait.rounded.empty()) &&
             all_of(std::set(own_.begin(), own_.end()), [&](const auto& run) {
               return !is_unlike(run) || differ_by_rounding(trait.value_in(*run), wanted);
             })) {
    verdict.kind = VerdictKind::rounding;
  } else {
    verdict.kind = sureness(verdict.hits);
  }
  return verdict;
}

std::vector<TraitVerdict> RunComparison::group_verdicts(const std::string& name,
                                                        const CommandOutput::Group& sample) const {
  using VerdictKind = TraitVerdict::Kind;
  std::vector<TraitVerdict> all{judge({Trait::Kind::lines, name})};
  const bool has_same_count = all[0].kind == VerdictKind::same;
  const auto has_sample = [&](const auto& run) { return run->output.groups.at(name) == sample; };
  if (has_same_count && all_of(own_, has_sample) && all_of(reference_, has_sample)) return all;
  Trait rows{Trait::Kind::rows, name};
  std::map<std::pair<VerdictKind, int>, size_t> places;
  for (size_t column = 0; column < sample.columns.size(); ++column) {
    TraitVerdict verdict = judge({Trait::Kind::numbers, name, {column}});
    if (verdict.kind == VerdictKind::same) {
      rows.columns.push_back(column);
      continue;
    }
    if (std::ranges::binary_search(sample.doubtful, column)) {
      if (!has_same_count || verdict.kind == VerdictKind::flaky ||
          verdict.hits < runs(Assembler::own))
        continue;
      verdict.kind = VerdictKind::steady_timing;
    }
    if (verdict.kind == VerdictKind::rounding) rows.rounded.push_back(column);
    // A line may have a million numbers.
    const auto [place, is_new] = places.emplace(std::pair(verdict.kind, verdict.hits), all.size());
    if (is_new) {
      all.push_back(std::move(verdict));
    } else {
      all[place->second].trait.columns.push_back(column);
    }
  }
  if (!has_same_count || sample.lines.size() == 1) return all;
  if (all.emplace_back(judge(rows)).kind != VerdictKind::same) return all;
  // Threads print in any order.
  const TraitVerdict order = judge({Trait::Kind::order, name, rows.columns});
  if (order.kind == VerdictKind::reordered) all.push_back(order);
  return all;
}

/// A parallel build that comes first prints in any order.
bool RunComparison::ends_in_another_order() const {
  const std::vector<size_t> own = steady_end_of(own_);
  const std::vector<size_t> reference = steady_end_of(reference_);
  const auto [one, other] = std::ranges::mismatch(own, reference);
  return one != own.end() && other != reference.end();
}

std::vector<TraitVerdict> RunComparison::output_verdicts() const {
  using VerdictKind = TraitVerdict::Kind;
  std::map<std::string, const CommandOutput::Group*> groups;
  for (const Runs* side : {&own_, &reference_}) {
    for (const auto& run : std::set(side->begin(), side->end())) {
      for (const auto& [name, group] : run->output.groups) groups[name] = &group;
    }
  }
  std::vector<TraitVerdict> all;
  for (const auto& [name, sample] : groups) append(all, group_verdicts(name, *sample));
  const bool wavers = any_of(all, [](auto& one) { return one.kind == VerdictKind::flaky; });
  for (TraitVerdict& verdict : all) {
    if (verdict.kind == VerdictKind::steady_timing) {
      const Strings got = verdict.trait.value_in(*own_[0]);
      const Strings wanted = verdict.trait.value_in(*reference_[0]);
      const auto [one, other] = std::ranges::mismatch(got, wanted);
      verdict.own = {*one};
      verdict.reference = {*other};
    } else if (verdict.kind != VerdictKind::same) {
      show(verdict);
    }
    // Where the output has chance in it, a line that comes now and then is more of that.
    if (wavers && verdict.hits > 0 && verdict.hits < runs(Assembler::own))
      verdict.kind = VerdictKind::flaky;
  }
  if (all_of(all, [](auto& one) { return one.kind == VerdictKind::same; }) &&
      ends_in_another_order())
    all.push_back({{Trait::Kind::order}, VerdictKind::reordered, runs(Assembler::own)});
  return all;
}

std::vector<TraitVerdict> RunComparison::verdicts() const {
  std::set<std::string> tests;
  for (const Runs* side : {&own_, &reference_}) {
    for (const auto& run : std::set(side->begin(), side->end())) {
      for (const auto& [name, state] : run->tests) tests.insert(name);
    }
  }
  std::vector<TraitVerdict> all{judge({Trait::Kind::ending})};
  for (const std::string& name : tests) all.push_back(judge({Trait::Kind::test, name}));
  const auto has_the_same_tests = [&](auto& run) { return run->tests == reference_[0]->tests; };
  // What a failing reference prints is no guide, and other results of tests lead to other output.
  if (all_of(reference_, [](auto& run) { return is_good_ending(run->ending); }) &&
      all_of(reference_, has_the_same_tests) && all_of(own_, has_the_same_tests))
    append(all, output_verdicts());
  return all;
}

}  // namespace curepro
