// Negates a word, and converts the result to unsigned 16 bits with saturation.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

struct Row {
  unsigned x;
  unsigned short result;
};

__global__ void compute(Row* rows) {
  Row& row = rows[threadIdx.x];
  asm("cvt.sat.u16.s32 %0, %1;" : "=h"(row.result) : "r"(-row.x));
}

unsigned short expected(const Row& row) { return std::clamp(static_cast<int>(-row.x), 0, 0xffff); }

// A CUDA error is not this bug, so it gets an exit status of its own.
void check(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  std::printf("%s: %s\n", call, cudaGetErrorName(status));
  std::exit(2);
}

int main() {
  Row rows[] = {{5}, {0xfffffffb}, {0x80000000}};
  Row* device;
  check(cudaMalloc(&device, sizeof rows), "cudaMalloc");
  check(cudaMemcpy(device, rows, sizeof rows, cudaMemcpyHostToDevice), "cudaMemcpy");
  compute<<<1, sizeof rows / sizeof(Row)>>>(device);
  check(cudaGetLastError(), "launch");
  check(cudaMemcpy(rows, device, sizeof rows, cudaMemcpyDeviceToHost), "cudaMemcpy");
  int status = 0;
  for (const Row& row : rows) {
    if (row.result == expected(row)) continue;
    std::printf("WRONG: got %#x want %#x\n", row.result, expected(row));
    status = 1;
  }
  return status;
}
