// Widens 16 bits to 32, and unpacks the high half again, which is zero.
#include <cstdio>
#include <cstdlib>

struct Row {
  unsigned short x;
  unsigned short result;
};

__global__ void compute(Row* rows) {
  Row& row = rows[threadIdx.x];
  const unsigned wide = row.x;
  asm("{ .reg .b16 low; mov.b32 {low, %0}, %1; }" : "=h"(row.result) : "r"(wide));
}

unsigned short expected(const Row& row) { return static_cast<unsigned>(row.x) >> 16; }

// A CUDA error is not this bug, so it gets an exit status of its own.
void check(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  std::printf("%s: %s\n", call, cudaGetErrorName(status));
  std::exit(2);
}

int main() {
  Row rows[] = {{0}, {1}, {0xffff}};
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
