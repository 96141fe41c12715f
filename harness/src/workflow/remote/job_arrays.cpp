#include "workflow/remote/job_arrays.hpp"

#include <numeric>

#include "toolchain/home.hpp"
#include "util/interrupt.hpp"
#include "util/os/environment.hpp"
#include "util/shell.hpp"

namespace curepro {

JobArrays::JobArrays(const std::string& name, const std::vector<Strings>& all_options,
                     Notify notify)
    : notify_(std::move(notify)),
      folder_(data_folder() / "slurm" / name),
      slurm_(name, all_options),
      lock_(lock_file(lock_path(name), [&] {
        notify_.note("waiting for another curepro that runs this selection");
      })) {}

fs::path JobArrays::write_script(const char* name, const std::string& commands) const {
  const std::string home =
      env_value("CUREPRO_HOME").empty()
          ? ""
          : "export CUREPRO_HOME=" + shell_quote(data_folder().native()) + "\n";
  write_file(folder_ / name,
             fmt::format("#!/bin/sh\n{}folder={}\ntask=$((SLURM_ARRAY_TASK_ID + 1))\n{}exit 0\n",
                         home, shell_quote(folder_.native()), commands),
             FileMode::executable);
  return folder_ / name;
}

void JobArrays::run(const std::function<void()>& submit,
                    const std::function<std::string()>& count) const {
  make_folders(folder_);
  try {
    if (slurm_.active_tasks().empty()) {
      submit();
    } else {
      notify_.note("the jobs of an earlier start are still there; waiting for them");
    }
    wait(count);
  } catch (const Interrupted&) {
    slurm_.cancel();
    throw;
  }
}

void JobArrays::wait(const std::function<std::string()>& count) const {
  const Stopwatch clock;
  for (int failures = 0;;) {
    try {
      std::map<std::string, int> states;
      for (const std::string& state : slurm_.active_tasks()) ++states[state];
      if (states.empty()) return;
      std::string line = fmt::format("[{}] tasks:", count());
      for (const auto& [state, tasks] : states) line += fmt::format(" {} {}", tasks, lower(state));
      notify_.progress(line);
      failures = 0;
    } catch (const Error&) {
      // A busy controller fails to answer now and then. The jobs go on, and the next start waits
      // for them.
      if (++failures == 10) throw;
    }
    // Ever less often, to spare the controller.
    interruptible_sleep(
        std::chrono::milliseconds(std::clamp(static_cast<int>(clock.seconds() * 20), 500, 30'000)));
  }
}

ShardTasks::ShardTasks(const std::string& name, Strings sbatch_options, size_t most, Notify notify)
    : sbatch_options_(std::move(sbatch_options)),
      notify_(std::move(notify)),
      jobs_(name, {sbatch_options_}, notify_),
      count_(std::min(most, jobs_.slurm().array_limit())) {}

fs::path ShardTasks::file_of(size_t task) const {
  return folder() / fmt::format("{}.json", task + 1);
}

size_t ShardTasks::count_done() const {
  size_t done = 0;
  for (size_t task = 0; task < count_; ++task) done += is_done(task) ? 1 : 0;
  return done;
}

void ShardTasks::run(const Strings& arguments) const {
  const auto submit = [&] {
    std::vector<size_t> tasks(count_);
    std::iota(tasks.begin(), tasks.end(), 0);
    // The inputs may have changed since an earlier start, which only the cache can tell.
    for (const size_t task : tasks) remove_tree(file_of(task));
    const fs::path script = jobs_.write_script(
        arguments.at(0).c_str(),
        fmt::format("{} {} --shard \"$task/{}\" --outcomes \"$folder/$task.json\"\n",
                    shell_quote(own_executable().native()), shell_join(arguments), count_));
    const auto job = jobs_.slurm().submit_array(script, tasks, sbatch_options_);
    notify_.note(fmt::format("job {}: {}; logs are in {}", job.id, plural(count_, "task"),
                             folder().string()));
  };
  jobs_.run(submit, [&] { return fmt::format("{}/{}", count_done(), count_); });
}

Strings in_partition(const std::string& partition, Strings options) {
  if (!partition.empty()) options.push_back("--partition=" + partition);
  return options;
}

}  // namespace curepro
