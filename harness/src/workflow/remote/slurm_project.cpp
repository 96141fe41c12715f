#include "workflow/remote/slurm_project.hpp"

#include <numeric>

#include "model/json.hpp"
#include "util/hash.hpp"
#include "util/shell.hpp"
#include "workflow/remote/job_arrays.hpp"
#include "workflow/remote/shard.hpp"

namespace curepro {

// A task and the process that waits for it are the same program, so these have no format.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Diagnostic, severity, file, line, message, cases, bisect_command,
                                   possible_cases, cause)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FileOutcome, file, setup, from, to, reason, old_errors, errors,
                                   new_warnings, notes, old_figures, figures)

void write_outcomes(const fs::path& file, const std::vector<FileOutcome>& outcomes) {
  write_atomically(file, to_text(outcomes));
}

std::vector<FileOutcome> compare_entries_on_slurm(const Notify& notify,
                                                  const std::vector<DatabaseEntry>& entries,
                                                  const SlurmOptions& options) {
  Hasher name;
  name.fields(options.selection).field(std::to_string(options.tasks));
  for (const DatabaseEntry& entry : entries) name.fields(entry.words);
  const JobArrays jobs("curepro-" + name.finish().substr(0, 12), {options.build_options}, notify);
  std::vector<size_t> tasks(
      std::min({entries.size(), static_cast<size_t>(options.tasks), jobs.slurm().array_limit()}));
  std::iota(tasks.begin(), tasks.end(), 0);
  const auto file_of = [&](size_t task) {
    return jobs.folder() / fmt::format("{}.json", task + 1);
  };
  const auto is_done = [&](size_t task) { return is_file(file_of(task)); };
  const auto submit = [&] {
    // The sources may have changed since an earlier start, which only the cache can tell.
    for (const size_t task : tasks) remove_tree(file_of(task));
    const fs::path script = jobs.write_script(
        "upgrade",
        fmt::format("{} upgrade {} --shard \"$task/{}\" --outcomes \"$folder/$task.json\"\n",
                    shell_quote(own_executable().native()), shell_join(options.selection),
                    tasks.size()));
    const auto job = jobs.slurm().submit_array(
        script, tasks, in_partition(options.build_partition, options.build_options));
    notify.note(fmt::format("job {}: {}; logs are in {}", job.id, plural(tasks.size(), "task"),
                            jobs.folder().string()));
  };
  jobs.run(submit, [&] {
    return fmt::format("{}/{}", std::ranges::count_if(tasks, is_done), tasks.size());
  });
  std::vector<FileOutcome> outcomes;
  for (const size_t task : tasks) {
    if (is_done(task)) {
      append(outcomes, parse_json(read_file(file_of(task))).get<std::vector<FileOutcome>>());
      continue;
    }
    for (const DatabaseEntry& entry : take_shard(entries, {task + 1, tasks.size()}))
      outcomes.push_back(
          {.file = entry.source,
           .reason = "its Slurm task was cancelled, lost or failed; the same command resumes"});
  }
  if (all_of(tasks, is_done)) remove_tree(jobs.folder());
  std::map<std::string, size_t> order;
  for (const DatabaseEntry& entry : entries) order.emplace(entry.source, order.size());
  std::ranges::stable_sort(outcomes, {},
                           [&](const FileOutcome& outcome) { return order[outcome.file]; });
  return outcomes;
}

}  // namespace curepro
