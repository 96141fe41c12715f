#include "workflow/author/reduce_tests.hpp"

#include "judge/assessment.hpp"
#include "suite/in_place.hpp"
#include "util/lists.hpp"

namespace curepro {

Records measure_on(Context& context, const Subjects& subjects, const Toolkits& toolkits) {
  return run_matrix(context, cells_here(context, {subjects, toolkits}), [](const Record&) {});
}

ReduceTests::ReduceTests(Context& context, ReduceGoal goal)
    : context_(context),
      goal_(std::move(goal)),
      original_(measure(goal_.subject)),
      soundness_(context, goal_, original_) {
  for (const Record& record : original_) {
    for (const Observation& seen : record.observations) append(original_flaws_, flaws_in(seen));
  }
}

void ReduceTests::choose_cheapest_step(const Subject& candidate) {
  const Variant& row = *candidate.variant;
  emit_.reset();
  if (goal_.symptom->step != Phase::compile || !row.build.links.empty()) return;
  for (const Emit emit : {Emit::ptx, Emit::cubin, Emit::object}) {
    if (emit == row.build.emit) return;
    if (!may_hold(candidate, emit)) continue;
    emit_ = emit;
    return;
  }
}

bool ReduceTests::has_new_flaw(const Observation& seen) const {
  return !all_of(flaws_in(seen),
                 [&](const std::string& flaw) { return has(original_flaws_, flaw); });
}

bool ReduceTests::may_hold(const Subject& candidate, std::optional<Emit> emit) const {
  const Subject shorter =
      with_build(candidate, [&](Build& build) { build.emit = emit.value_or(build.emit); });
  const Variant& row = *shorter.variant;
  Cell cell = set_up_cell(context_, cells_here(context_, {{shorter}, {goal_.bad}}).at(0));
  if (cell.obstacle) return false;
  const bool needs_control = any_of(row.symptoms, [](const Symptom& symptom) {
    return symptom.figure && symptom.figure->is_relative;
  });
  if (!needs_control) cell.trials.resize(1);
  cell.retries_crashes = false;
  BuiltCell built = build_cell(cell, *context_.runner, context_.cache);
  auto trials = built.observed.trials;
  if (has_new_flaw(trials.at(0))) return false;
  if (assess(row, row, trials[0], trials).decided_by_runs && goal_.symptom->step == Phase::run) {
    std::unique_lock one_at_a_time(gpu_, std::defer_lock);
    if (will_use_gpu(built)) one_at_a_time.lock();
    trials = run_and_judge(context_, std::move(built)).observations;
  }
  return !trials.empty() &&
         any_of(assess(row, row, trials[0], trials).sightings,
                [&](auto& sighting) { return sighting.symptom == goal_.symptom->name; });
}

Records ReduceTests::measure(const Subject& candidate) const {
  Toolkits toolkits{goal_.bad};
  if (goal_.good) toolkits.push_back(goal_.good);
  return measure_on(context_, subjects_of(candidate.owner), toolkits);
}

bool ReduceTests::holds(const Subject& candidate) const {
  const auto is_as_good = [&](const Record& now, const Record& before) {
    return now.verdict == before.verdict && now.symptom == before.symptom &&
           !any_of(now.observations, [&](const Observation& seen) { return has_new_flaw(seen); });
  };
  return std::ranges::equal(measure(candidate), original_, is_as_good) &&
         soundness_.holds(candidate.owner);
}

}  // namespace curepro
