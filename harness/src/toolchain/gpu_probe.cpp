#include "toolchain/gpu_probe.hpp"

#include <fmt/ranges.h>

#include <array>

#include "toolchain/driver_api.hpp"
#include "util/error.hpp"
#include "util/pattern.hpp"

namespace curepro {
namespace {

std::string device_uuid(const DriverApi& api, int device) {
  std::array<unsigned char, 16> whole{};
  std::array<unsigned char, 16> instance{};
  api.call("cuDeviceGetUuid", whole.data(), device);
  api.call("cuDeviceGetUuid_v2", instance.data(), device);
  std::string digits = fmt::format("{:02x}", fmt::join(instance, ""));
  for (const size_t dash : {20, 16, 12, 8}) digits.insert(dash, "-");
  return (whole == instance ? "GPU-" : "MIG-") + digits;
}

Gpu describe_device(const DriverApi& api, int device) {
  constexpr int capability_major = 75;
  constexpr int capability_minor = 76;
  std::array<char, 256> name{};
  int major = 0;
  int minor = 0;
  api.call("cuDeviceGetName", name.data(), static_cast<int>(name.size() - 1), device);
  api.call("cuDeviceGetAttribute", &major, capability_major, device);
  api.call("cuDeviceGetAttribute", &minor, capability_minor, device);
  return {name.data(), device_uuid(api, device), fmt::format("sm_{}{}", major, minor)};
}

void exercise_device(const DriverApi& api, int device) {
  void* context = nullptr;
  uint64_t memory = 0;
  constexpr unsigned char written = 0x5a;
  unsigned char read = 0;
  api.call("cuDevicePrimaryCtxRetain", &context, device);
  api.call("cuCtxSetCurrent", context);
  api.call("cuMemAlloc_v2", &memory, MiB);
  api.call("cuMemsetD8_v2", memory, written, MiB);
  api.call("cuMemcpyDtoH_v2", &read, memory, sizeof read);
  if (read != written) throw Error("its memory does not hold what was written");
}

}  // namespace

Driver probe_driver(Probe probe) {
  Driver driver;
  try {
    const DriverApi api;
    driver.library_dir = api.file().parent_path();
    // WSL's libcuda.so.1.1 is not named after a version.
    driver.version = Pattern(R"(\.so\.(\d{3,}\.[\d.]+)\z)").capture(real_path(api.file()).native());
    int version = 0;
    int count = 0;
    api.call("cuDriverGetVersion", &version);
    driver.cuda = {version / 1000, version % 1000 / 10};
    api.call("cuInit", 0U);
    api.call("cuDeviceGetCount", &count);
    if (count == 0) throw Error("the driver shows no GPU");
    for (int index = 0; index < count; ++index) {
      int device = 0;
      api.call("cuDeviceGet", &device, index);
      driver.gpus.push_back(describe_device(api, device));
      if (probe == Probe::use_first_gpu && index == 0) exercise_device(api, device);
    }
  } catch (const Error& error) {
    driver.gpus.clear();
    driver.problem = error.what();
  }
  return driver;
}

}  // namespace curepro
