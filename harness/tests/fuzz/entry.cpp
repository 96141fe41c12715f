#include <cstdint>

#include "fuzz/fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  curepro::fuzz_one(std::string(bytes, bytes + size));
  return 0;
}
