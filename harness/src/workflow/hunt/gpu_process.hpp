#pragma once

#include <atomic>
#include <condition_variable>
#include <thread>

#include "execute/gpu_lease.hpp"
#include "util/json.hpp"
#include "util/os/scratch.hpp"
#include "workflow/hunt/bench.hpp"

namespace curepro {

/// One block of one kernel.
struct Launch {
  std::string entry;
  int threads = 1;
  bool has_object = false;
  std::vector<uint64_t> parameters;
  std::string rows;
};

/// A child process that holds a context on one GPU, since making one takes as long as a thousand
/// launches. After a fault it is replaced, and after a timeout nothing runs any more.
class GpuProcess {
 public:
  GpuProcess(GpuLease lease, double timeout) : lease_(std::move(lease)), timeout_(timeout) {}
  GpuProcess(const GpuProcess&) = delete;
  GpuProcess& operator=(const GpuProcess&) = delete;
  ~GpuProcess() { stop(); }

  /// One caller at a time; the others wait. Throws GpuStopped, or Error if the driver fails.
  std::vector<Returned> run(const std::string& cubin, std::vector<Launch> launches);

 private:
  void start();
  void stop();
  Json answer(double seconds);
  Json submit(const std::vector<Launch>& launches, const std::vector<Returned>& returned,
              bool one_by_one);
  [[noreturn]] void give_up(const std::string& why);

  GpuLease lease_;
  double timeout_;
  Scratch scratch_;
  std::mutex turn_;
  Descriptor bell_;  ///< a byte in it starts a job, and closing it ends the child
  std::thread watcher_;
  std::atomic<bool> is_unwanted_ = false;
  std::mutex mutex_;
  std::condition_variable answered_;
  std::optional<Json> answer_;
  std::string given_up_;
  int faults_ = 0;
};

// The child's side. A job is the files below, and an answer is one line of JSON after a mark.

constexpr std::string_view gpu_server_command = "serve-gpu";
constexpr std::string_view gpu_answer_mark = "curepro answers ";
namespace gpu_job {
constexpr const char* bell = "bell";
constexpr const char* launches = "launches.json";
constexpr const char* cubin = "module.cubin";
constexpr const char* rows = "rows";
}  // namespace gpu_job

/// Loads the driver into this process, and does jobs until one fails or the bell is closed.
void serve_gpu(const fs::path& folder);

}  // namespace curepro
