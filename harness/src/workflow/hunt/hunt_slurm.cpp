#include <thread>

#include "util/hash.hpp"
#include "util/json.hpp"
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
  const std::string hash = Hasher().fields(arguments).field(std::to_string(options.tasks)).finish();
  const ShardTasks tasks("curepro-" + hash.substr(0, 12), for_sbatch, options.tasks, notify);
  HuntReport report;
  const Stopwatch clock;
  try {
    tasks.run(arguments);
  } catch (const Interrupted& interrupted) {
    report.interrupt = interrupted.signal;
    // The cancelled tasks write what they have found.
    for (int waits = 0; waits < 30 && tasks.count_done() < tasks.count(); ++waits)
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  report.seconds = clock.seconds();
  bool is_whole = true;
  for (size_t task = 0; task < tasks.count(); ++task) {
    std::string problem = "was cancelled, lost or failed";
    if (tasks.is_done(task)) {
      const auto part = parse_json(read_file(tasks.file_of(task))).get<HuntReport>();
      report.add(part);
      problem = part.interrupt != 0 ? "was ended early"
                                    : (part.error.empty() ? "" : "failed: " + part.error);
    }
    if (!problem.empty())
      report.add_gap("", fmt::format("Slurm task {} {}; its log is in {}", task + 1, problem,
                                     tasks.folder().string()));
    is_whole = is_whole && problem.empty();
  }
  if (is_whole) remove_tree(tasks.folder());
  return report;
}

}  // namespace curepro
