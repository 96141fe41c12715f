#include "workflow/remote/slurm_project.hpp"

#include "model/json.hpp"
#include "util/hash.hpp"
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
  const ShardTasks tasks("curepro-" + name.finish().substr(0, 12),
                         in_partition(options.build_partition, options.build_options),
                         std::min(entries.size(), static_cast<size_t>(options.tasks)), notify);
  Strings arguments{"upgrade"};
  append(arguments, options.selection);
  tasks.run(arguments);

  std::vector<FileOutcome> outcomes;
  for (size_t task = 0; task < tasks.count(); ++task) {
    if (tasks.is_done(task)) {
      append(outcomes, parse_json(read_file(tasks.file_of(task))).get<std::vector<FileOutcome>>());
      continue;
    }
    for (const DatabaseEntry& entry : take_shard(entries, {task + 1, tasks.count()}))
      outcomes.push_back(
          {.file = entry.source,
           .reason = "its Slurm task was cancelled, lost or failed; the same command resumes"});
  }
  if (tasks.count_done() == tasks.count()) remove_tree(tasks.folder());
  std::map<std::string, size_t> order;
  for (const DatabaseEntry& entry : entries) order.emplace(entry.source, order.size());
  std::ranges::stable_sort(outcomes, {},
                           [&](const FileOutcome& outcome) { return order[outcome.file]; });
  return outcomes;
}

}  // namespace curepro
