// Squares an odd number, and moves the lowest bit of that to the top.
#include <cstdio>
#include <cstdlib>

struct Row {
  unsigned x;
  unsigned result;
};

__global__ void compute(Row* rows) {
  Row& row = rows[threadIdx.x];
  unsigned odd;
  asm("or.b32 %0, %1, 1;" : "=r"(odd) : "r"(row.x));
  row.result = odd * odd * 0x80000000u;
}

unsigned expected(const Row& row) { return (row.x | 1) << 31; }

// A CUDA error is not this bug, so it gets an exit status of its own.
void check(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  std::printf("%s: %s\n", call, cudaGetErrorName(status));
  std::exit(2);
}

int main() {
  Row rows[] = {{0}, {1}, {6}};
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
