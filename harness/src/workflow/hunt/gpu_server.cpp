#include <fcntl.h>
#include <unistd.h>

#include "kernel/record.hpp"
#include "toolchain/driver_api.hpp"
#include "workflow/hunt/gpu_process.hpp"

namespace curepro {
namespace {

void send_answer(const Json& answer) {
  write_all(Descriptor(dup(STDOUT_FILENO)),
            fmt::format("\n{}{}\n", gpu_answer_mark, to_text(answer)), "the answer");
}

/// It leaves at once after a failure, since the driver's own clean-up would wait for the GPU.
[[noreturn]] void send_last_answer(const Json& answer) {
  send_answer(answer);
  _exit(0);
}

class GpuServer {
 public:
  explicit GpuServer(fs::path folder) : folder_(std::move(folder)) {
    int device = 0;
    void* context = nullptr;
    api_.call("cuInit", 0U);
    api_.call("cuDeviceGet", &device, 0);
    api_.call("cuDevicePrimaryCtxRetain", &context, device);
    api_.call("cuCtxSetCurrent", context);
    api_.call("cuMemAlloc_v2", &object_, kernel::object_size);
  }

  void do_job() {
    const Json job = parse_json(read_file(folder_ / gpu_job::launches));
    std::string rows = read_file(folder_ / gpu_job::rows);
    if (rows.size() > capacity_) {
      if (capacity_ > 0) api_.call("cuMemFree_v2", memory_);
      capacity_ = 2 * rows.size();
      api_.call("cuMemAlloc_v2", &memory_, capacity_);
    }
    // Machine code alone: the driver's own compiler is another one than that on trial.
    void* module = nullptr;
    api_.call("cuModuleLoadData", &module, read_file(folder_ / gpu_job::cubin).c_str());
    api_.call("cuMemcpyHtoD_v2", object_, object_bytes_.data(), object_bytes_.size());
    api_.call("cuMemcpyHtoD_v2", memory_, rows.data(), rows.size());
    for (const Json& launch : job.at("launches")) {
      start(module, launch);
      if (job.at("one_by_one")) await(launch[0], job.at("timeout"));
    }
    await({}, job.at("timeout"));
    api_.call("cuMemcpyDtoH_v2", rows.data(), memory_, rows.size());
    api_.call("cuModuleUnload", module);
    write_file(folder_ / gpu_job::rows, rows);
  }

 private:
  void start(void* module, const Json& launch) {
    const auto [index, entry, threads, has_object, parameters, offset] =
        launch
            .get<std::tuple<size_t, std::string, unsigned, bool, std::vector<uint64_t>, size_t>>();
    void* function = nullptr;
    api_.call("cuModuleGetFunction", &function, module, entry.c_str());
    std::vector<uint64_t> values{memory_ + offset};
    if (has_object) values.push_back(object_);
    values.insert(values.end(), parameters.begin(), parameters.end());
    std::vector<void*> addresses;
    addresses.reserve(values.size());
    for (uint64_t& value : values) addresses.push_back(&value);
    void* const none = nullptr;
    // It may report the fault of an earlier kernel.
    if (const int status = api_.status("cuLaunchKernel", function, 1U, 1U, 1U, threads, 1U, 1U, 0U,
                                       none, addresses.data(), none))
      fail({}, status);
  }

  /// `launch` is the one that is running, or null if there are many.
  void await(const Json& launch, double timeout) {
    void* const none = nullptr;
    constexpr int not_ready = 600;
    const Stopwatch clock;
    for (bool is_late = false;; is_late = clock.seconds() > timeout) {
      const int status = api_.status("cuStreamQuery", none);
      if (status == 0) return;
      if (status != not_ready) fail(launch, status);
      if (is_late) send_last_answer({{"late", true}});
      std::this_thread::yield();
    }
  }

  [[noreturn]] void fail(const Json& launch, int status) const {
    // An illegal address, and from a stack error to a launch failure. Others are the GPU's own.
    const bool is_of_kernel = status == 700 || (status >= 714 && status <= 719);
    if (!is_of_kernel) throw Error("a launch gives {} ({})", api_.error_name(status), status);
    send_last_answer({{"launch", launch}, {"fault", api_.error_name(status)}});
  }

  fs::path folder_;
  DriverApi api_;
  std::string object_bytes_ = kernel::object_bytes();
  uint64_t object_ = 0;
  uint64_t memory_ = 0;
  size_t capacity_ = 0;
};

}  // namespace

void serve_gpu(const fs::path& folder) {
  try {
    const Descriptor bell = open_file(folder / gpu_job::bell, O_RDONLY);
    GpuServer server(folder);
    send_answer(Json::object());
    for (char ring = 0; read(bell.get(), &ring, 1) == 1; send_answer(Json::object()))
      server.do_job();
  } catch (const Error& error) {
    send_last_answer({{"error", error.what()}});
  }
}

}  // namespace curepro
