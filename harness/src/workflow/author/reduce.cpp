#include "workflow/author/reduce.hpp"

#include <atomic>

#include "compiler/flags.hpp"
#include "compiler/options.hpp"
#include "judge/evidence.hpp"
#include "judge/statistics.hpp"
#include "shrink/shrinker.hpp"
#include "suite/case_change.hpp"
#include "suite/editor.hpp"
#include "suite/trivial_control.hpp"
#include "util/lists.hpp"
#include "util/os/scratch.hpp"
#include "workflow/author/nvrtc_program.hpp"
#include "workflow/author/reduce_tests.hpp"

namespace curepro {
namespace {

void note_includes(const Strings& flags, Strings& sources, Paths& folders) {
  for (const Argument& argument : Arguments(flags).with_forwarded()) {
    for (const fs::path path : argument.values) {
      if (argument.means(Meaning::forced_include))
        add_once(sources, path.lexically_normal().string());
      if (argument.means(Meaning::header_folder)) add_once(folders, path);
    }
  }
}

Inclusion inclusion_of(const Subject& subject) {
  Inclusion inclusion;
  const auto note = [&](const Variant& variant, Strings& sources) {
    // The kernels are what is to shrink, and not the program that hands them to NVRTC.
    if (runs_nvrtc_program(variant)) {
      note_includes(variant.run.args, sources, inclusion.folders);
      for (const Argument& argument : Arguments(variant.run.args)) {
        if (argument.is_operand()) add_once(sources, argument.words[0]);
      }
      return add_once(inclusion.others, std::string(nvrtc_program_name));
    }
    const Build& build = variant.build;
    note_includes(build.flags, sources, inclusion.folders);
    note_includes(build.extra_flags, sources, inclusion.folders);
    for (const Source& source : build.sources) {
      note_includes(source.flags, sources, inclusion.folders);
      add_once(sources, source.file);
    }
  };
  note(*subject.variant, inclusion.sources);
  note(subject.owner->reproducer, inclusion.others);
  for (const Variant& variant : subject.owner->variants) note(variant, inclusion.others);
  std::erase_if(inclusion.others,
                [&](const std::string& name) { return has(inclusion.sources, name); });
  return inclusion;
}

Subject candidate_of(const Subject& subject, const Candidate& candidate) {
  const Case& owner = *subject.owner;
  CaseEditor editor(owner);
  editor.drop_options(candidate.dropped);
  return variant_named(parse_case(owner.folder, editor.text(), candidate.files),
                       subject.variant->name, subject.variant->role);
}

/// Without any -gencode, a case would be built for another architecture.
bool keeps_an_arch(const Subject& subject, const Candidate& candidate) {
  const Strings& flags = subject.variant->build.flags;
  return names_own_archs(without_options(flags, candidate.dropped)) == names_own_archs(flags);
}

Candidate shrink_case(Context& context, const ReduceGoal& goal, ReduceTests& tests, double seconds,
                      Reduction& result) {
  const Stopwatch spent;
  const Subject& subject = goal.subject;
  const Build& build = subject.variant->build;
  std::atomic<size_t> candidates = 0;
  ShrinkTask task{subject.owner->files, inclusion_of(subject), options_in(build.flags)};
  append(task.options, options_in(build.link_flags));
  task.needs_main = build.emit == Emit::program && !runs_nvrtc_program(*subject.variant);
  task.threads = context.options.threads();
  task.may_hold = [&](const Candidate& candidate) {
    ++candidates;
    return keeps_an_arch(subject, candidate) && tests.may_hold(candidate_of(subject, candidate));
  };
  task.holds = [&](const Candidate& candidate) {
    return tests.holds(candidate_of(subject, candidate));
  };
  task.on_options = [&](const Candidate& best) {
    tests.choose_cheapest_step(candidate_of(subject, best));
  };
  task.is_out_of_time = [&] {
    return result.ran_out_of_time = seconds > 0 && spent.seconds() > seconds;
  };
  task.on_step = [&](const Candidate& best) {
    context.notify.progress(
        fmt::format("{} bytes, after {}", size_of(best.files), plural(candidates, "candidate")));
  };
  Candidate smallest = shrink(task);
  result.candidates = candidates;
  return smallest;
}

/// Returns the folder that has the original.
fs::path replace_case(const Case& original, Files reduced, const std::string& toml) {
  if (const CasePtr now = read_case(original.folder);
      now->hash != original.hash || now->toml != original.toml)
    throw Error("the case was edited meanwhile, and is left as it is");
  Files before = original.files;
  before["case.toml"] = {original.toml};
  reduced["case.toml"] = {toml};
  const auto is_taken = [&](const std::string& name) {
    return fs::exists(fs::symlink_status(original.folder / name));
  };
  fs::path backup =
      original.folder / unused_name(".before-reduce-" + original.hash.substr(0, 8), is_taken);
  write_folder_atomically(backup, before);
  change_case_files(original.folder, before, reduced);
  return backup;
}

/// The smaller code is measured only where it has just been seen to do what the ranges say.
void keep_only_verified(Context& context, const CasePtr& reduced, const std::string& reduced_row,
                        const Toolkits& toolkits, CaseEditor& editor, Strings& dropped) {
  const Records records = measure_on(context, subjects_of(reduced), toolkits);
  for (const Subject& subject : subjects_of(reduced)) {
    std::vector<Version> builds;
    for (const Record& record : records) {
      if (record.name() != subject.name()) continue;
      if (subject.name() != reduced_row && FailPolicy{.strict = true}.fails(record)) {
        throw Error("the smaller code breaks {} ({}), so the case is left as it is", subject.name(),
                    record.reason);
      }
      if (is_measurement(record.verdict) && !FailPolicy{.strict = true}.fails(record))
        add_once(builds, record.version.nvcc);
    }
    for (const Version& build : subject.variant->measured) {
      if (!has(builds, build)) add_once(dropped, build.str());
    }
    if (builds.empty())
      throw Error("{} cannot be verified here with the smaller code, so the case is left as it is",
                  subject.name());
    editor.set_measured(*subject.variant, builds);
  }
}

}  // namespace

ReduceGoal find_reduce_goal(Context& context, const Subject& subject, const Toolkits& toolkits) {
  for (const SourceText& text : texts_reached(subject.owner->files, inclusion_of(subject))) {
    if (!text.is_frozen) require_own_file(subject.owner->folder, text.name);
  }
  const Records records = measure_on(context, {subject}, toolkits);
  const Record* bad =
      first_where(records, [](const Record& record) { return shows_bug(record.verdict); });
  if (bad == nullptr)
    throw Error("no toolkit here shows {}, so there is nothing to keep while it shrinks",
                subject.name());
  const Record* good = nullptr;
  for (const Record& record : records) {
    if (shows_correct(record.verdict) && (good == nullptr || good < bad)) good = &record;
  }
  if (runs_needed_after(*subject.variant, records) > least_runs)
    throw Error(
        "{} shows in only some runs, and has no `rate`, so a candidate could pass by luck; "
        "`curepro update --repeat 100` measures one",
        subject.name());
  const auto toolkit_of = [&](const Record* record) -> ToolkitPtr {
    if (record == nullptr) return nullptr;
    return *first_where(toolkits,
                        [&](auto& toolkit) { return toolkit->name == record->toolchain; });
  };
  return {subject, toolkit_of(bad), toolkit_of(good),
          first_where(subject.variant->symptoms,
                      [&](const Symptom& symptom) { return symptom.name == bad->symptom; })};
}

Reduction reduce_case(Context& context, const ReduceGoal& goal, const Toolkits& toolkits,
                      double seconds) {
  const Case& original = *goal.subject.owner;
  // Hundreds of candidates would push all else out of the user's cache.
  const Scratch work;
  RunOptions options = context.options;
  options.step_cache = work.path() / "cache";
  Context trials(options, context.notify, context.machine, context.runner);
  Reduction result{size_of(original.files)};
  ReduceTests tests(trials, goal);
  result.objection = tests.soundness().objection();
  if (!result.objection.empty()) return result;
  result.checkers = tests.soundness().checkers();
  const Candidate smallest = shrink_case(trials, goal, tests, seconds, result);
  result.bytes_after = size_of(smallest.files);
  if (result.bytes_after >= result.bytes_before && smallest.dropped.empty()) return result;
  for (const Strings& option : smallest.dropped) append(result.dropped_flags, option);
  const CasePtr reduced = candidate_of(goal.subject, smallest).owner;
  CaseEditor editor(*reduced);
  keep_only_verified(trials, reduced, goal.subject.name(), toolkits, editor,
                     result.no_longer_measured);
  result.backup = replace_case(original, reduced->files, editor.text());
  return result;
}

}  // namespace curepro
