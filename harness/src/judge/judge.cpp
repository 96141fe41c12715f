#include "judge/judge.hpp"

#include "judge/assessment.hpp"
#include "judge/driver_limits.hpp"
#include "judge/expectation.hpp"
#include "judge/statistics.hpp"
#include "model/arch.hpp"
#include "model/part.hpp"
#include "plan/applicability.hpp"
#include "util/lists.hpp"

namespace curepro {
namespace {

const Assessment::Sighting* expected_sighting(const Assessment& subject,
                                              const Expectation& expected) {
  return first_where(subject.sightings, [&](const Assessment::Sighting& sighting) {
    return has(expected.symptoms, sighting.symptom);
  });
}

std::vector<Obstacle> obstacles_met(const Subjects& tried, const Observations& observed) {
  std::vector<Obstacle> met;
  const auto add = [&](const std::optional<Obstacle>& obstacle) {
    if (obstacle) met.push_back(*obstacle);
  };
  for (size_t i = 0; i < observed.trials.size(); ++i) {
    const Observation& seen = observed.trials[i];
    for (const auto* steps : {&seen.build, &seen.inspections, &seen.runs}) {
      for (const StepResult& step : *steps) add(step.fault);
    }
    if (seen.retry) add(seen.retry->fault);
    for (const StepResult& run : seen.runs) add(driver_limit(*tried[i].variant, run));
  }
  add(observed.obstacle);
  if (!observed.trials.empty())
    add(missed_gpu(*tried[0].variant, observed.trials[0], std::span(observed.trials).subspan(1)));
  return met;
}

/// A failure that comes now and then, at a rate that the case does not state, runs on until that
/// rate says how many clean runs other cells need.
bool seeks_rate(const Variant& row, const Assessment& so_far) {
  if (row.symptoms.empty())
    return so_far.failed_runs > 0 && !rate_is_bounded(so_far.failed_runs, so_far.runs);
  return any_of(so_far.sightings, [&](const Assessment::Sighting& sighting) {
    const Symptom* symptom =
        first_where(row.symptoms, [&](auto& own) { return own.name == sighting.symptom; });
    return !symptom->rate && !rate_is_bounded(sighting.hits, so_far.runs);
  });
}

bool is_required(const Obstacle& skip, Require require) {
  return require == Require::all || (require == Require::gpu && is_lack_of_gpu(skip.reason));
}

class Judge {
 public:
  Judge(const Subjects& tried, const Setup& setup, const Observations& observed)
      : tried_(tried),
        row_(*tried.at(0).variant),
        observed_(observed),
        arch_(setup.arch),
        is_of_part_(!part_named_by(setup.toolchain).empty()),
        expected_(expected(tried[0], setup)) {
    result_.bug_expected = !expected_.symptoms.empty();
    result_.expected_symptoms = expected_.symptoms;
    result_.basis = expected_.basis;
    for (size_t i = 0; i < observed.trials.size(); ++i)
      trials_.push_back(assess(row_, *tried[i].variant, observed.trials[i], observed.trials));
  }

  Judgement decide(Require require) && {
    if (!judge_obstacles(require) && !judge_controls()) judge_subject();
    if (const auto skip = missing_features()) rule_skip(*skip, require);
    if (const auto skip = unfit_carrier()) rule_skip(*skip, require);
    return std::move(result_);
  }

 private:
  bool rule(Verdict verdict, Reason code, std::string reason) {
    result_.verdict = verdict;
    result_.reason_code = code;
    result_.reason = std::move(reason);
    return true;
  }

  bool rule_skip(const Obstacle& skip, Require require) {
    if (!is_required(skip, require)) return rule(Verdict::skipped, skip.reason, skip.text);
    return rule(Verdict::broken, skip.reason,
                fmt::format("{} (--require {})", skip.text, name_of(require)));
  }

  /// A case that names its architecture need not compile for one that lacks some of its features.
  std::optional<Obstacle> missing_features() const {
    using enum Reason;
    const std::string& own = row_.build.arch;
    if (!has(std::array{no_healthy_control, workaround_failed, other_failure},
             result_.reason_code) ||
        row_.symptoms.empty() || own.empty() || own == arch_of_gpu || arch_.empty() ||
        has_features_of(arch_, own))
      return std::nullopt;
    for (size_t i = 0; i < trials_.size(); ++i) {
      if (!trials_[i].build_failed_otherwise) continue;
      const StepResult& last = observed_.trials[i].build.back();
      if (last.phase == Phase::compile && !last.ok() && !last.crashed())
        return Obstacle{arch_unsupported,
                        fmt::format("it is written for {}, and does not compile for {}: {}", own,
                                    arch_, trials_[i].failure)};
    }
    return std::nullopt;
  }

  /// A part and a toolkit of another release need not go together: nvlink refuses newer code.
  std::optional<Obstacle> unfit_carrier() const {
    if (!is_of_part_ || result_.reason_code != Reason::no_healthy_control || trials_.size() < 2 ||
        !all_of(std::span(trials_).subspan(1), &Assessment::build_failed_otherwise))
      return std::nullopt;
    return Obstacle{Reason::case_skip,
                    "no control builds with this part in this toolkit; " + control_failure(1)};
  }

  bool judge_obstacles(Require require) {
    const std::vector<Obstacle> met = obstacles_met(tried_, observed_);
    if (const Obstacle* skip = first_where(met, std::mem_fn(&Obstacle::is_skip)))
      return rule_skip(*skip, require);
    if (!met.empty()) return rule(Verdict::broken, met[0].reason, met[0].text);
    return trials_.size() != tried_.size() &&
           rule(Verdict::broken, Reason::missing, "the cell was not built");
  }

  /// A control whose program could not run still vouches for a failure to build.
  bool is_healthy(size_t control) const {
    const Assessment& seen = trials_[control];
    const bool must_have_run = seen.decided_by_runs && trials_[0].decided_by_runs;
    return seen.correct() &&
           (!must_have_run || seen.runs >= runs_for_correct(row_, *tried_[control].variant));
  }

  std::string control_failure(size_t control) const {
    const Variant& variant = *tried_[control].variant;
    const Assessment& seen = trials_[control];
    const std::string failure = seen.sightings.empty()
                                    ? seen.failure
                                    : "it shows the symptom too: " + seen.sightings[0].text;
    return fmt::format("{} {}: {}", name_of(variant.role), variant.name,
                       failure.empty() ? "it did not run often enough" : failure);
  }

  bool judge_controls() {
    bool any_healthy = false;
    size_t failed_workaround = 0;
    for (size_t i = trials_.size() - 1; i > 0; --i) {
      any_healthy = any_healthy || is_healthy(i);
      if (!trials_[i].correct() && tried_[i].variant->role == Role::workaround)
        failed_workaround = i;
    }
    if (!any_healthy) {
      return rule(
          Verdict::broken, Reason::no_healthy_control,
          "no control behaves correctly" + (trials_.size() > 1 ? "; " + control_failure(1) : ""));
    }
    for (size_t i = 0; i < trials_.size(); ++i) {
      if (!trials_[i].crash_not_repeated) continue;
      return rule(Verdict::inconclusive, Reason::crash_not_repeated,
                  describe(observed_.trials[i].build.back()) + ", but not when tried again");
    }
    return failed_workaround != 0 &&
           rule(Verdict::different, Reason::workaround_failed, control_failure(failed_workaround));
  }

  bool judge_sighting(const Assessment::Sighting& sighting) {
    const Assessment& subject = trials_[0];
    result_.symptom = sighting.symptom;
    result_.hits = sighting.hits;
    std::string text = sighting.text;
    if (subject.decided_by_runs)
      text += fmt::format(" ({} of {} runs)", sighting.hits, subject.runs);
    if (subject.failed_runs > 0)
      text += fmt::format("; in {} more, {}", subject.failed_runs, subject.failure);
    if (has(expected_.symptoms, sighting.symptom))
      return rule(Verdict::reproduced, Reason::symptom_seen, text);
    const bool came_back = expected_.beyond_measured && !result_.bug_expected;
    if (expected_.basis == Basis::unmeasured && !came_back) {
      result_.surprise = expected_.placed;
      return rule(Verdict::reproduced, Reason::symptom_seen, text);
    }
    if (result_.bug_expected) return rule(Verdict::different, Reason::other_symptom, text);
    return rule(Verdict::regressed, Reason::symptom_seen, text);
  }

  bool judge_correct() {
    const Assessment& subject = trials_[0];
    const int needed = runs_for_correct(row_, row_);
    if (subject.decided_by_runs && subject.runs < needed) {
      return rule(Verdict::inconclusive, Reason::too_few_runs,
                  fmt::format("correct in {}, and it takes {} to say so",
                              plural(subject.runs, "run"), needed));
    }
    std::string text =
        subject.decided_by_runs ? "correct in " + plural(subject.runs, "run") : "builds correctly";
    text += subject.figures;
    if (row_.correct.rejected) text = "is rejected, as it has to be";
    const bool predicted_only = expected_.basis == Basis::unmeasured;
    result_.surprise = predicted_only && result_.bug_expected && expected_.placed;
    return rule(result_.bug_expected && !predicted_only ? Verdict::fixed : Verdict::clean,
                Reason::correct, text);
  }

  bool judge_subject() {
    const Assessment& subject = trials_[0];
    result_.runs = subject.runs;
    if (subject.build_failed_otherwise || (subject.sightings.empty() && !subject.failure.empty())) {
      if (row_.symptoms.empty()) result_.hits = subject.failed_runs;
      return rule(Verdict::different, Reason::other_failure, subject.failure);
    }
    // A symptom that was seen is there whatever was cut, but a workaround may have shown it too.
    const auto in_doubt = std::span(trials_).subspan(
        subject.sightings.empty() ? 0 : 1, subject.sightings.empty() ? 1 : trials_.size() - 1);
    if (any_of(in_doubt, std::mem_fn(&Assessment::output_was_cut))) {
      return rule(Verdict::inconclusive, Reason::output_truncated,
                  "part of an output was not kept, and the symptom may be in it; raise `output` "
                  "under `limits`");
    }
    if (const Assessment* noisy =
            first_where(trials_, [](auto& seen) { return !seen.noise.empty(); }))
      return rule(Verdict::inconclusive, Reason::noisy_time, noisy->noise);
    if (const Assessment::Sighting* sighting = expected_sighting(subject, expected_))
      return judge_sighting(*sighting);
    return subject.sightings.empty() ? judge_correct() : judge_sighting(subject.sightings[0]);
  }

  const Subjects& tried_;
  const Variant& row_;
  const Observations& observed_;
  std::string arch_;
  bool is_of_part_;
  Expectation expected_;
  std::vector<Assessment> trials_;
  Judgement result_;
};

}  // namespace

// The lowest rate in a cell governs every version, and the controls.
int runs_for_correct(const Variant& row, const Variant& tried) {
  int runs = std::max(least_runs, tried.run.repeat);
  for (const Symptom& symptom : row.symptoms) {
    if (symptom.rate) runs = std::max(runs, clean_runs_for(*symptom.rate));
  }
  return runs;
}

Judgement judge(const Cell& cell, const Observations& observed, Require require) {
  Subjects tried;
  for (const Trial& trial : cell.trials) tried.push_back({trial.owner, trial.variant});
  const Observations unbuilt{.obstacle = cell.obstacle};
  return Judge(tried, setup_of(cell), cell.obstacle ? unbuilt : observed).decide(require);
}

Judgement judge(const Subjects& trials, const Setup& setup, const Observations& observed) {
  return Judge(trials, setup, observed).decide(Require::nothing);
}

bool wants_run(const Cell& cell, const Trial& trial, const Observation& seen, int repeat) {
  const Variant& row = *cell.subject().variant;
  const Assessment so_far = assess(row, *trial.variant, seen);
  if (!so_far.decided_by_runs) return false;
  if (!seen.runs.empty() && driver_limit(*trial.variant, seen.runs.back())) return false;
  if (trial.variant->is_control())
    return so_far.correct() && so_far.runs < runs_for_correct(row, *trial.variant);

  if (repeat > 0) return so_far.runs < std::max(repeat, least_runs);
  if (so_far.runs < std::max(least_runs, row.run.repeat)) return true;
  if (seeks_rate(row, so_far)) return true;
  const int needed = std::max(runs_for_correct(row, row), cell.least_runs);
  if (so_far.sightings.empty())
    return so_far.runs < needed && (so_far.correct() || !row.symptoms.empty());
  // Another of its symptoms settles nothing while the expected one may still come.
  const Expectation due = expected(cell.row(), setup_of(cell));
  return !due.symptoms.empty() && expected_sighting(so_far, due) == nullptr && so_far.runs < needed;
}

bool FailPolicy::fails(const Judgement& judgement) const {
  return has(verdicts, judgement.verdict) || (strict && judgement.surprise);
}

}  // namespace curepro
