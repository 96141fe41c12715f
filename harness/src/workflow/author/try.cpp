#include "workflow/author/try.hpp"

#include <atomic>

#include "compiler/messages.hpp"
#include "judge/known_cases.hpp"
#include "judge/statistics.hpp"
#include "workflow/author/printed.hpp"

namespace curepro {

namespace {

const std::vector<StepResult>& build_of(const Sample& sample) {
  static const std::vector<StepResult> none;
  return sample.record.observations.empty() ? none : sample.record.observations[0].build;
}

/// One bug is one failure, however each release words it.
void join_rewordings(std::vector<Sample>& samples) {
  std::vector<std::vector<Sample*>> groups;
  for (Sample& sample : samples) {
    if (!sample.failure) continue;
    auto* group = first_where(groups, [&](auto& known) {
      return known[0]->failure->same_failure(*sample.failure) ||
             is_reworded(*known[0]->failed_step(), *sample.failed_step());
    });
    (group != nullptr ? *group : groups.emplace_back()).push_back(&sample);
  }
  for (const auto& group : groups) {
    Strings patterns;
    for (const Sample* sample : group) add_once(patterns, sample->failure->pattern);
    for (Sample* sample : group) sample->failure->pattern = join(patterns, "|");
  }
}

}  // namespace

Sample sample_of(const CellRequest& request, Record measured, bool program_waits) {
  Sample sample{request, std::move(measured)};
  const Record& record = sample.record;
  const StepResult* failed =
      record.observations.empty() ? nullptr : first_failure(record.observations[0]);
  if (failed != nullptr && is_measurement(record.verdict)) {
    sample.failure = signature_of(*failed);
  } else if (!shows_correct(record.verdict) &&
             !(program_waits && record.reason_code == Reason::no_healthy_control)) {
    sample.unjudged = name_of(record.verdict) + ": " + record.reason;
  }
  for (const StepResult& step : sample.correct() ? build_of(sample) : std::vector<StepResult>{}) {
    for (const Diagnostic& warning : diagnostics_in(step.output, Severity::warning)) {
      // nvcc's own are about the command line, and not about the code.
      if (!warning.message.starts_with("nvcc ")) add_distinct(sample.warnings, warning);
    }
  }
  return sample;
}

std::string Sample::text() const {
  if (failure) return failure->text;
  if (!unjudged.empty()) return unjudged;
  const std::vector<StepResult>& runs = record.observations.at(0).runs;
  if (any_of(runs, std::mem_fn(&StepResult::lacked_gpu)))
    return "builds, and exits 0 without the GPU that it asks for; --gpu gives it one";
  return runs.empty() ? "builds" : "builds, and runs correctly";
}

const Figures* Sample::figures() const {
  const auto& seen = record.observations;
  return unjudged.empty() && !seen.empty() && seen[0].built() && seen[0].figures ? &*seen[0].figures
                                                                                 : nullptr;
}

const StepResult* Sample::failed_step() const {
  if (failure && !failure->is_of_a_step()) return nullptr;
  if (warnings.empty())
    return failure && !record.observations.empty() ? first_failure(record.observations[0])
                                                   : nullptr;
  return first_where(build_of(*this), [&](const StepResult& step) {
    return failure ? Pattern(failure->pattern).found_in(step.output)
                   : !diagnostics_in(step.output, Severity::warning).empty();
  });
}

std::vector<Sample> try_cells(Context& context, const CellRequests& requests, TryUpTo last) {
  std::vector<Sample> samples(requests.size());
  std::atomic<size_t> done = 0;
  const auto show_progress = [&](const Record& record) {
    context.notify.progress(fmt::format("[{}/{}] {} with {}", ++done, requests.size(),
                                        record.name(), record.toolchain));
  };
  const BuildTasks tasks = build_tasks(context, requests);
  if (last == TryUpTo::run) {
    Records records = run_pipeline(context, tasks, show_progress);
    for (size_t i = 0; i < records.size(); ++i)
      samples[i] = sample_of(requests[i], std::move(records[i]));
  } else {
    build_each(context, tasks, [&](size_t i, const BuiltCell& built) {
      samples[i] = sample_of(requests[i], conclude(built, Require::nothing), awaits_runs(built));
      show_progress(samples[i].record);
    });
  }
  join_rewordings(samples);
  set_apart_from(healthy_output(samples), samples);
  compare_printed(samples);
  return samples;
}

std::string healthy_output(const std::vector<Sample>& samples) {
  std::string output;
  for (const Sample& sample : samples) {
    if (!sample.correct()) continue;
    for (const StepResult& run : sample.record.observations.at(0).runs) output += run.output + '\n';
  }
  return output;
}

void set_apart_from(const std::string& healthy, std::vector<Sample>& samples) {
  for (Sample& sample : samples) {
    if (sample.failure && sample.failure->step == Phase::run && sample.failure->is_of_a_step())
      sample.failure = signature_of(*sample.failed_step(), healthy);
  }
}

void fail_on_warning(const Pattern& warning, std::vector<Sample>& samples) {
  for (Sample& sample : samples) {
    for (const StepResult& step : build_of(sample)) {
      for (const std::string& line : sample.correct() ? lines_of(step.output) : Strings{}) {
        const auto found = warning.found_in(line) ? diagnostic_in(line) : std::nullopt;
        if (found && !sample.failure)
          sample.failure = {
              .step = step.phase, .exit = 0, .pattern = warning.source(), .text = found->message};
      }
    }
  }
}

Strings cases_shown_by(const Sample& sample, const std::vector<Sample>& samples,
                       const Subjects& known) {
  const StepResult* step = sample.failed_step();
  if (step == nullptr) return {};
  UserBuild build{sample.record, *step};
  // A detector may want a compile's warning beside the link's error.
  for (const StepResult& earlier : build_of(sample)) {
    if (&earlier != step) build.earlier_output += earlier.output;
  }
  for (const Sample& other : samples) {
    if (other.correct() && (!step->ok() || other.warnings.empty()))
      build.correct.push_back(other.record);
  }
  return explain(known, build).names(Sureness::seen);
}

}  // namespace curepro
