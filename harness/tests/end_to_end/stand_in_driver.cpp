// Stands in for libcuda.so.1 where a test needs cards that are absent, busy or lost. It computes
// nothing. STAND_IN_GPUS lists capabilities ("90,80"); while the file STAND_IN_FAULT exists, making
// a context fails with the error that it names. A launch is logged in STAND_IN_LAUNCHES, and the
// kernels that STAND_IN_FAULTS_IN and STAND_IN_NEVER_RETURNS name do as those say.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace {

struct Card {
  int index;
  int capability;
};

std::string variable(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

std::vector<Card> visible_cards() {
  const std::string visible = "," + variable("CUDA_VISIBLE_DEVICES", "0,1,2") + ",";
  std::istringstream list(variable("STAND_IN_GPUS", "90"));
  std::vector<Card> cards;
  int index = 0;
  for (std::string capability; std::getline(list, capability, ','); ++index) {
    const std::string digit = std::to_string(index);
    if (visible.find("," + digit + ",") != std::string::npos ||
        visible.find("GPU-0" + digit) != std::string::npos) {
      cards.push_back({index, std::stoi(capability)});
    }
  }
  return cards;
}

std::string fault;
std::string launched;

}  // namespace

extern "C" {

int cuInit(unsigned /*flags*/) { return visible_cards().empty() ? 100 : 0; }

int cuGetErrorName(int /*code*/, const char** name) {
  *name = fault.empty() ? "CUDA_ERROR_NO_DEVICE" : fault.c_str();
  return 0;
}

int cuDriverGetVersion(int* version) {
  *version = std::stoi(variable("STAND_IN_CUDA", "13000"));
  return 0;
}

int cuDeviceGetCount(int* count) {
  *count = static_cast<int>(visible_cards().size());
  return 0;
}

int cuDeviceGet(int* device, int index) {
  *device = index;
  return 0;
}

int cuDeviceGetName(char* name, int size, int device) {
  std::snprintf(name, size, "Stand-in %d", visible_cards()[device].capability);
  return 0;
}

int cuDeviceGetAttribute(int* value, int attribute, int device) {
  const int capability = visible_cards()[device].capability;
  *value = attribute == 75 ? capability / 10 : capability % 10;
  return 0;
}

// The test's own process id keeps its cards, and so their locks, apart from other tests'.
int cuDeviceGetUuid(unsigned char* uuid, int device) {
  const long owner = std::stol(variable("STAND_IN_OWNER", "0"));
  uuid[0] = visible_cards()[device].index;
  std::memcpy(uuid + 8, &owner, sizeof owner);
  return 0;
}

int cuDeviceGetUuid_v2(unsigned char* uuid, int device) { return cuDeviceGetUuid(uuid, device); }

int cuDevicePrimaryCtxRetain(void** /*context*/, int /*device*/) {
  return std::ifstream(variable("STAND_IN_FAULT", "")) >> fault ? 999 : 0;
}

int cuCtxSetCurrent(void* /*context*/) { return 0; }

int cuMemAlloc_v2(void** memory, size_t size) {
  *memory = std::malloc(size);
  return 0;
}

int cuMemFree_v2(void* memory) {
  std::free(memory);
  return 0;
}

int cuMemsetD8_v2(void* memory, unsigned char value, size_t size) {
  std::memset(memory, value, size);
  return 0;
}

int cuMemcpyDtoH_v2(void* to, const void* from, size_t size) {
  std::memcpy(to, from, size);
  return 0;
}

int cuMemcpyHtoD_v2(void* to, const void* from, size_t size) {
  return cuMemcpyDtoH_v2(to, from, size);
}

// Machine code is an ELF file, and anything else would go to the driver's own compiler.
int cuModuleLoadData(void** /*module*/, const char* image) {
  return std::memcmp(image, "\177ELF", 4) == 0 ? 0 : 200;
}

int cuModuleUnload(void* /*module*/) { return 0; }

int cuModuleGetFunction(void** /*function*/, void* /*module*/, const char* name) {
  launched = name;
  return 0;
}

int cuLaunchKernel() {
  std::ofstream(variable("STAND_IN_LAUNCHES", "/dev/null"), std::ios::app)
      << getpid() << ' ' << launched << '\n';
  return 0;
}

int cuStreamQuery(void* /*stream*/) {
  if (launched == variable("STAND_IN_NEVER_RETURNS", "")) return 600;
  if (launched != variable("STAND_IN_FAULTS_IN", "")) return 0;
  fault = "CUDA_ERROR_ILLEGAL_ADDRESS";
  return 700;
}
}
