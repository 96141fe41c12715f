#include "workflow/hunt/gpu_process.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include "util/interrupt.hpp"
#include "util/os/process.hpp"

namespace curepro {
namespace {

/// A healthy compiler gives none, and each is hard on a GPU that others may share.
constexpr int most_faults = 100;
constexpr double seconds_to_start = 120;
constexpr size_t row_alignment = 256;

}  // namespace

void GpuProcess::start() {
  const fs::path bell = scratch_.path() / gpu_job::bell;
  remove_tree(bell);
  if (mkfifo(bell.c_str(), 0600) != 0)
    throw Error("cannot make {}: {}", bell.string(), errno_text());
  bell_ = open_file(bell, O_RDWR);
  is_unwanted_ = false;
  answer_.reset();
  watcher_ = std::thread([this] {
    const auto post = [&](Json answer) {
      const std::lock_guard lock(mutex_);
      if (!answer_) answer_ = std::move(answer);
      answered_.notify_one();
    };
    Environment environment = current_environment();
    environment["CUDA_VISIBLE_DEVICES"] = lease_.gpu.uuid;
    environment["CUDA_MODULE_LOADING"] = "EAGER";
    environment.erase("CUDA_FORCE_PTX_JIT");
    environment.erase("CUDA_LAUNCH_BLOCKING");  // it would keep a launch from being timed
    try {
      const ProcessResult ended =
          run_process({.argv = {"/proc/self/exe", std::string(gpu_server_command), scratch_.path()},
                       .environment = environment,
                       .filter =
                           [&](std::string_view line) {
                             if (line.starts_with(gpu_answer_mark))
                               post(parse_json(line.substr(gpu_answer_mark.size())));
                             return line.starts_with(gpu_answer_mark);
                           },
                       .on_tick =
                           [&] {
                             if (is_unwanted_) throw Error("it is stopped");
                           }});
      post({{"error", fmt::format("its process {}: {}", ended.summary(),
                                  trim(last_lines(ended.output, 1)))}});
    } catch (const Error& error) {
      post({{"error", error.what()}});
    } catch (const Interrupted&) {
      // The thread that waits for an answer sees that too.
    }
  });
  if (const Json ready = answer(seconds_to_start); !ready.empty())
    give_up("the GPU cannot be used: " + ready.value("error", "the driver does not answer"));
}

void GpuProcess::stop() {
  is_unwanted_ = true;
  bell_ = Descriptor();
  if (watcher_.joinable()) watcher_.join();
}

void GpuProcess::give_up(const std::string& why) {
  given_up_ = why;
  stop();
  throw GpuStopped("{}", why);
}

/// The time is counted in short waits, so that being suspended is no timeout.
Json GpuProcess::answer(double seconds) {
  constexpr std::chrono::duration<double> wait(0.1);
  std::unique_lock lock(mutex_);
  for (int waits = 0; !answer_; ++waits) {
    throw_if_interrupted();
    if (waits * wait.count() > seconds) return {{"late", true}};
    answered_.wait_for(lock, wait);
  }
  return std::exchange(answer_, std::nullopt).value_or(Json());
}

Json GpuProcess::submit(const std::vector<Launch>& launches, const std::vector<Returned>& returned,
                        bool one_by_one) {
  Json list = Json::array();
  std::string rows;
  for (size_t i = 0; i < launches.size(); ++i) {
    const Launch& launch = launches[i];
    if (returned[i].fault.empty())
      list.push_back(
          {i, launch.entry, launch.threads, launch.has_object, launch.parameters, rows.size()});
    rows.append(launch.rows).append(-launch.rows.size() % row_alignment, '\0');
  }
  write_file(scratch_.path() / gpu_job::launches,
             to_text({{"timeout", timeout_}, {"one_by_one", one_by_one}, {"launches", list}}));
  write_file(scratch_.path() / gpu_job::rows, rows);
  if (!bell_) start();
  write_all(bell_, "!", gpu_job::bell);
  // The child times each launch. This is for a driver that does not come back at all.
  return answer(2 * timeout_ + 10);
}

std::vector<Returned> GpuProcess::run(const std::string& cubin, std::vector<Launch> launches) {
  const std::lock_guard turn(turn_);
  if (!given_up_.empty()) throw GpuStopped("{}", given_up_);
  write_file(scratch_.path() / gpu_job::cubin, cubin);
  std::vector<Returned> returned(launches.size());
  // Waiting for each kernel is slow on a shared GPU, and is needed only to tell whose a fault is.
  for (Json said = submit(launches, returned, launches.size() == 1); !said.empty();
       said = submit(launches, returned, true)) {
    if (said.contains("late"))
      give_up(fmt::format("a kernel did not return within {:g} s", timeout_));
    if (said.contains("error")) give_up("the GPU failed: " + said["error"].get<std::string>());
    if (!said.at("launch").is_null()) returned.at(said.at("launch")).fault = said.at("fault");
    stop();
    if (++faults_ == most_faults) give_up(fmt::format("{} kernels have faulted", most_faults));
  }
  const std::string rows = read_file(scratch_.path() / gpu_job::rows);
  for (size_t i = 0, offset = 0; i < launches.size(); ++i) {
    const size_t size = launches[i].rows.size();
    returned[i].rows = rows.substr(offset, size);
    offset += size + -size % row_alignment;
  }
  return returned;
}

}  // namespace curepro
