#pragma once

#include "util/notify.hpp"
#include "util/os/lock.hpp"
#include "workflow/remote/slurm_client.hpp"

namespace curepro {

/// The Slurm jobs of one piece of work, and the folder in the home for their scripts and results.
/// Only one process at a time has the same piece of work.
class JobArrays {
 public:
  /// `all_options` are those of every sbatch to come.
  JobArrays(const std::string& name, const std::vector<Strings>& all_options, Notify notify);

  const fs::path& folder() const { return folder_; }
  const SlurmClient& slurm() const { return slurm_; }

  /// In `commands`, $folder is that folder and $task counts from 1. A task's exit status says
  /// nothing: only what it writes does.
  fs::path write_script(const char* name, const std::string& commands) const;

  /// Calls `submit`, unless the jobs of an earlier start are still there, and waits for all of
  /// them. `count` says how much is done. An interrupt cancels them.
  void run(const std::function<void()>& submit, const std::function<std::string()>& count) const;

 private:
  void wait(const std::function<std::string()>& count) const;

  Notify notify_;
  fs::path folder_;
  SlurmClient slurm_;
  Lock lock_;
};

/// One array, in which each task does one shard of a command of curepro's and writes its outcomes.
class ShardTasks {
 public:
  /// There are `most` tasks, or as many as the site allows.
  ShardTasks(const std::string& name, Strings sbatch_options, size_t most, Notify notify);

  size_t count() const { return count_; }
  const fs::path& folder() const { return jobs_.folder(); }
  /// Tasks count from 0 here.
  fs::path file_of(size_t task) const;
  bool is_done(size_t task) const { return is_file(file_of(task)); }
  size_t count_done() const;

  /// `arguments` start with the command. It waits as JobArrays::run does.
  void run(const Strings& arguments) const;

 private:
  Strings sbatch_options_;
  Notify notify_;
  JobArrays jobs_;
  size_t count_;
};

/// Options for sbatch, with the partition if one is named.
Strings in_partition(const std::string& partition, Strings options);

}  // namespace curepro
