#include <numeric>
#include <thread>

#include "util/hash.hpp"
#include "util/json.hpp"
#include "util/shell.hpp"
#include "workflow/hunt/elsewhere.hpp"
#include "workflow/remote/job_arrays.hpp"

namespace curepro {

// A task and the process that waits for it are the same program, so these have no format.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Causes, diagnosed, outline, aliases)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HuntFinding, kind, tool, causes, toolchain, nvcc, arch, targets,
                                   seed, number, replay, hits, known, relatives, workarounds, code,
                                   symptom, name, files, complexity, has_asm)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tally, toolchain, nvcc, arch, gpu, cpp, ptx, wrong, unbuilt,
                                   untried, looping, statements, cicc_seconds, ptxas_seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Coverage::Gap, input, reason)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HuntReport, seed, seconds, tool_seconds, kernels_in_time,
                                   tallies, features, findings, gaps, gap_count, unshrunk,
                                   unshrunk_replay, error, interrupt)

void write_hunt_report(const fs::path& file, const HuntReport& report) {
  write_atomically(file, to_text(report));
}

HuntReport hunt_on_slurm(const Notify& notify, const Strings& arguments,
                         const SlurmOptions& options, bool needs_gpu) {
  const Strings for_sbatch =
      needs_gpu ? with_gpu_request(in_partition(options.gpu_partition, options.gpu_options))
                : in_partition(options.build_partition, options.build_options);
  const JobArrays jobs(
      "curepro-" +
          Hasher().fields(arguments).field(std::to_string(options.tasks)).finish().substr(0, 12),
      {for_sbatch}, notify);
  std::vector<size_t> tasks(
      std::min(static_cast<size_t>(options.tasks), jobs.slurm().array_limit()));
  std::iota(tasks.begin(), tasks.end(), 0);
  const auto file_of = [&](size_t task) {
    return jobs.folder() / fmt::format("{}.json", task + 1);
  };
  const auto is_done = [&](size_t task) { return is_file(file_of(task)); };
  const auto submit = [&] {
    for (const size_t task : tasks) remove_tree(file_of(task));
    const fs::path script = jobs.write_script(
        "hunt",
        fmt::format("{} {} --shard \"$task/{}\" --outcomes \"$folder/$task.json\"\n",
                    shell_quote(own_executable().native()), shell_join(arguments), tasks.size()));
    const auto job = jobs.slurm().submit_array(script, tasks, for_sbatch);
    notify.note(fmt::format("job {}: {}; logs are in {}", job.id, plural(tasks.size(), "task"),
                            jobs.folder().string()));
  };
  HuntReport report;
  const Stopwatch clock;
  try {
    jobs.run(submit, [&] {
      return fmt::format("{}/{}", std::ranges::count_if(tasks, is_done), tasks.size());
    });
  } catch (const Interrupted& interrupted) {
    report.interrupt = interrupted.signal;
    // The cancelled tasks write what they have found.
    for (int waits = 0; waits < 30 && !all_of(tasks, is_done); ++waits)
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  report.seconds = clock.seconds();
  bool is_whole = true;
  for (const size_t task : tasks) {
    std::string problem = "was cancelled, lost or failed";
    if (is_done(task)) {
      const auto part = parse_json(read_file(file_of(task))).get<HuntReport>();
      report.add(part);
      problem = part.interrupt != 0 ? "was ended early"
                                    : (part.error.empty() ? "" : "failed: " + part.error);
    }
    if (!problem.empty())
      report.add_gap("", fmt::format("Slurm task {} {}; its log is in {}", task + 1, problem,
                                     jobs.folder().string()));
    is_whole = is_whole && problem.empty();
  }
  if (is_whole) remove_tree(jobs.folder());
  return report;
}

}  // namespace curepro
