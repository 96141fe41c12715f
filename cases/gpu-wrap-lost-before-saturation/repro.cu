// An addition that wraps, and then one that saturates.
#include <climits>
#include <cstdio>
#include <cstdlib>

struct Row {
  unsigned x;
  int result;
};

__global__ void compute(Row* rows) {
  Row& row = rows[threadIdx.x];
  asm("add.sat.s32 %0, %1, 1;" : "=r"(row.result) : "r"(row.x + 1));
}

int expected(const Row& row) { return row.x + 1 == INT_MAX ? INT_MAX : row.x + 2; }

// A CUDA error is not this bug, so it gets an exit status of its own.
void check(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  std::printf("%s: %s\n", call, cudaGetErrorName(status));
  std::exit(2);
}

int main() {
  Row rows[] = {{5}, {0x7ffffffe}, {0x7fffffff}};
  Row* device;
  check(cudaMalloc(&device, sizeof rows), "cudaMalloc");
  check(cudaMemcpy(device, rows, sizeof rows, cudaMemcpyHostToDevice), "cudaMemcpy");
  compute<<<1, sizeof rows / sizeof(Row)>>>(device);
  check(cudaGetLastError(), "launch");
  check(cudaMemcpy(rows, device, sizeof rows, cudaMemcpyDeviceToHost), "cudaMemcpy");
  int status = 0;
  for (const Row& row : rows) {
    if (row.result == expected(row)) continue;
    std::printf("WRONG: got %d want %d\n", row.result, expected(row));
    status = 1;
  }
  return status;
}
