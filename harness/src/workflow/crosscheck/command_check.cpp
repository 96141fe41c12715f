#include "workflow/crosscheck/command_check.hpp"

#include <numeric>

#include "judge/command.hpp"
#include "judge/smallest_set.hpp"
#include "judge/statistics.hpp"
#include "util/lists.hpp"

namespace curepro {
namespace {

/// A run that says nothing. No other follows it, since it may have hung.
class UnjudgedRun : public Error {
  using Error::Error;
};

class CommandChecker {
 public:
  CommandChecker(const CommandCheck& check, const RunSwapped& run, const Notify& notify)
      : check_(check), run_(run), notify_(notify), runs_(check.repeat) {}

  CommandComparison check() && {
    try {
      while (const auto side = runs_.wanted()) run_side(*side);
    } catch (const UnjudgedRun& error) {
      return {.unjudged = error.what()};
    }
    result_.own_runs = runs_.runs(Assembler::own);
    result_.reference_runs = runs_.runs(Assembler::reference);
    result_.verdicts = runs_.verdicts();
    differences_ = result_.differences();
    add_last_gaps();
    if (differences_.empty()) return std::move(result_);
    try {
      narrow();
    } catch (const UnjudgedRun& error) {
      result_.narrowing_note = error.what();
    }
    std::erase_if(result_.suspects, [&](const AssembledPtx& ptx) {
      return !result_.culprits.empty() &&
             !any_of(result_.culprits, [&](const Strings& set) { return has(set, ptx.name); });
    });
    return std::move(result_);
  }

 private:
  std::pair<SwappedRun, SwapReach> run_judged(const SwapPlan& plan, const std::string& with) {
    notify_.progress("running the command with " + with);
    SwappedRun made = run_(plan);
    if (!plan.all_own) warn_of_files_left(made.run.use);
    SwapReach reach = reach_of(made, check_);
    if (!reach.unjudged.empty()) throw UnjudgedRun("with {}, {}", with, reach.unjudged);
    return {std::move(made), std::move(reach)};
  }

  void warn_of_files_left(const CommandUse& use) {
    const auto* left = first_where(use.made, [](const auto& made) {
      return is_file(made.first) &&
             !made.first.lexically_relative(scratch_root()).native().starts_with("curepro-");
    });
    if (left == nullptr || std::exchange(has_warned_, true)) return;
    notify_.note(fmt::format(
        "the command builds {} in your own tree, where the reference's code may stay; build it "
        "again afterwards",
        left->first.string()));
  }

  void run_side(Assembler side) {
    const bool is_own = side == Assembler::own;
    if (constexpr int many = 10; is_own && runs_.runs(side) == many && check_.repeat == 0)
      notify_.note(
          "a result differs only now and then, which can take hundreds of runs; --repeat N sets "
          "their number");
    const auto [made, reach] =
        run_judged({.all_own = is_own},
                   fmt::format("{} (run {})", is_own ? "its own ptxas" : check_.reference_name(),
                               runs_.runs(side) + 1));
    RunResults results = results_of(made.run);
    const std::string ending = made.run.result.summary();
    if (is_told_by_tests(made.run) &&
        endings_.emplace(results.tests, ending).first->second != ending)
      gaps_.emplace("the command", "its exit status changes where its tests do not");
    runs_.add(side, std::move(results));
    for (const Coverage::Gap& gap : reach.gaps) gaps_.emplace(gap.input, gap.reason);
    if (made.run.result.truncated && made.run.tests.empty())
      gaps_.emplace("output", "it is too long to compare all of it");
    (is_own ? with_own_ : with_reference_).insert(reach.swappable.begin(), reach.swappable.end());
    if (!is_own) return;
    for (const Assembly& assembly : made.assemblies) {
      if (std::ranges::binary_search(reach.swappable, assembly.ptx.name)) take(assembly);
    }
  }

  /// The PTX of one source may have other temporary names in each run.
  void take(const Assembly& assembly) {
    const AssembledPtx& ptx = assembly.ptx;
    if (!assembly.has_code || assembly.arch.empty()) return;
    add_once(result_.assemblers, ptx.ptxas.empty() ? "NVRTC " + ptx.release.str()
                                                   : fmt::format("ptxas {} ({})", ptx.release.str(),
                                                                 ptx.ptxas.string()));
    const int run = runs_.runs(Assembler::own);
    if (first_seen_in_.emplace(ptx.name, run).first->second == run &&
        taken_.emplace(ptx.name, ptx.file, ptx.flags).second)
      result_.suspects.push_back(ptx);
  }

  void add_last_gaps() {
    result_.swapped.assign(with_own_.begin(), with_own_.end());
    for (const std::string& name : with_own_) {
      if (differences_.empty() && !with_reference_.contains(name))
        gaps_.emplace(name, "it is not compiled again for the reference, so a cache may hold it");
    }
    if (check_.gpus.empty()) gaps_.emplace("kernels", "there is no GPU here, so none has run");
    for (const auto& [input, reason] : gaps_) result_.gaps.push_back({input, reason});
  }

  Strings names_in(const Indexes& set) const {
    Strings names;
    for (const size_t index : set) names.push_back(result_.swapped[index]);
    return names;
  }

  /// Whether there is a difference when only these keep their own ptxas.
  bool shows(const Indexes& set) {
    const TraitVerdict& plainest = *std::ranges::max_element(differences_, {}, &TraitVerdict::hits);
    const bool is_steady = plainest.hits == result_.own_runs;
    const int tries = is_steady ? 1 : runs_to_rule_out(plainest.hits, result_.own_runs);
    const std::string with = fmt::format("its own ptxas for {} of {}", set.size(),
                                         plural(result_.swapped.size(), "source"));
    for (int run = 0; run < tries; ++run) {
      const RunResults seen = results_of(run_judged({.own = names_in(set)}, with).first.run);
      if (any_of(differences_, [&](const TraitVerdict& difference) {
            return runs_.is_unlike_reference(difference.trait, seen);
          }))
        return true;
    }
    return false;
  }

  void narrow() {
    constexpr size_t most_sets = 4;
    Indexes rest(result_.swapped.size());
    std::iota(rest.begin(), rest.end(), 0);
    if (rest.size() == 1) return result_.culprits.push_back(result_.swapped);
    do {
      if (result_.culprits.size() == most_sets) {
        result_.narrowing_note = "other sources differ too";
        return;
      }
      const auto found = smallest_failing_set(rest, [&](const Indexes& set) { return shows(set); });
      // The search has seen it once, and no answer rests on one run.
      for (int run = 1; run < least_runs; ++run) {
        if (found && shows(*found)) continue;
        result_.narrowing_note = "the runs with only some sources swapped contradict each other";
        return;
      }
      result_.culprits.push_back(names_in(*found));
      std::erase_if(rest, [&](size_t index) { return has(*found, index); });
    } while (!rest.empty() && shows(rest));
  }

  const CommandCheck& check_;
  const RunSwapped& run_;
  const Notify& notify_;
  RunComparison runs_;
  CommandComparison result_;
  std::vector<TraitVerdict> differences_;
  std::map<std::string, std::string> gaps_;
  std::map<std::map<std::string, TestState>, std::string> endings_;  ///< by what the tests did
  bool has_warned_ = false;
  std::set<std::string> with_own_;
  std::set<std::string> with_reference_;
  std::map<std::string, int> first_seen_in_;
  std::set<std::tuple<std::string, fs::path, Strings>> taken_;
};

/// Why it is not judged; empty if it is.
std::string why_untold(const TraitVerdict& verdict, const CommandComparison& result) {
  using VerdictKind = TraitVerdict::Kind;
  const Strings& lines = verdict.own.empty() ? verdict.reference : verdict.own;
  const std::string example =
      verdict.trait.is_of_output() && !lines.empty() ? ", as in: " + shorten(lines[0], 100) : "";
  switch (verdict.kind) {
    case VerdictKind::same:
    case VerdictKind::differs:
      return "";
    case VerdictKind::fails_with_both:
      return verdict.trait.kind == Trait::Kind::test
                 ? ""
                 : fmt::format("it {} with the reference too", verdict.own.at(0));
    case VerdictKind::unsure:
    case VerdictKind::too_rare:
      return fmt::format(
          "it differs in {} of {} runs, and {} with the reference are too few to rule out chance{}",
          verdict.hits, result.own_runs, result.reference_runs, example);
    case VerdictKind::flaky:
      return "it changes from run to run with one and the same ptxas" + example;
    case VerdictKind::reference_fails:
    case VerdictKind::not_run:
      return fmt::format("it {} with its own ptxas, and {} with the reference", verdict.own.at(0),
                         verdict.reference.at(0));
    case VerdictKind::rounding:
      return "its numbers differ by no more than fused multiply-adds explain, which -fmad=false "
             "turns off" +
             example;
    case VerdictKind::reordered:
      return "it has the same lines in another order";
    case VerdictKind::steady_timing:
      return fmt::format(
          "it has {} where the reference has {} in every run; if that is only a timing or an "
          "address, say --accept output",
          verdict.own.at(0), verdict.reference.at(0));
  }
  return "";
}

}  // namespace

std::vector<TraitVerdict> CommandComparison::differences() const {
  std::vector<TraitVerdict> found;
  std::ranges::copy_if(verdicts, std::back_inserter(found), [](const TraitVerdict& verdict) {
    return verdict.kind == TraitVerdict::Kind::differs;
  });
  return found;
}

CommandComparison check_command(const CommandCheck& check, const RunSwapped& run,
                                const Notify& notify) {
  return CommandChecker(check, run, notify).check();
}

Coverage coverage_of(const CommandComparison& result, const Strings& accepted) {
  Coverage coverage("result");
  const auto is_accepted = [&](const std::string& input) {
    return any_of(accepted, [&](const std::string& name) {
      return name == input || (input.starts_with('/') && is_inside(input, real_path(name)));
    });
  };
  const auto enter = [&](const std::string& input, bool differs, const std::string& doubt) {
    if (!differs && doubt.empty()) return coverage.passes();
    if (is_accepted(input)) return coverage.accepted();
    if (differs) return coverage.fails();
    coverage.left_out(input, doubt);
  };
  if (!result.unjudged.empty()) coverage.left_out("the command", result.unjudged);
  const bool has_passing_test = any_of(result.verdicts, [](const TraitVerdict& verdict) {
    return verdict.trait.kind == Trait::Kind::test &&
           verdict.reference.at(0) == name_of(TestState::passes);
  });
  std::optional<bool> output_differs;
  std::string output_doubt;
  bool has_tests = false;
  for (const TraitVerdict& verdict : result.verdicts) {
    const bool differs = verdict.kind == TraitVerdict::Kind::differs;
    const bool is_test = verdict.trait.kind == Trait::Kind::test;
    has_tests = has_tests || is_test;
    if (verdict.trait.is_of_output()) {
      output_differs = differs || output_differs.value_or(false);
      if (output_doubt.empty()) output_doubt = why_untold(verdict, result);
    } else if (is_test && verdict.kind == TraitVerdict::Kind::same &&
               verdict.own.at(0) == name_of(TestState::not_run)) {
      coverage.accepted();
    } else {
      enter(is_test ? verdict.trait.name : "the command", differs, why_untold(verdict, result));
    }
  }
  if (output_differs) enter("output", *output_differs, output_doubt);
  if (has_tests && !has_passing_test)
    coverage.left_out("tests", "none runs and passes with the reference");
  for (const Coverage::Gap& gap : result.gaps) enter(gap.input, false, gap.reason);
  return coverage;
}

}  // namespace curepro
