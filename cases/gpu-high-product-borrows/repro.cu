// The high half of x times 0xffffffff, which is 0 for an x of 0, in a 64-bit subtraction.
#include <cstdio>
#include <cstdlib>

struct Row {
  unsigned long long taken;
  unsigned x;
  unsigned long long result;
};

__global__ void compute(Row* rows) {
  Row& row = rows[threadIdx.x];
  row.result = __umulhi(row.x, 0xffffffffu) - row.taken;
}

unsigned long long expected(const Row& row) { return (row.x * 0xffffffffull >> 32) - row.taken; }

// A CUDA error is not this bug, so it gets an exit status of its own.
void check(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  std::printf("%s: %s\n", call, cudaGetErrorName(status));
  std::exit(2);
}

int main() {
  Row rows[] = {{1, 5}, {0, 0}, {3, 0}};
  Row* device;
  check(cudaMalloc(&device, sizeof rows), "cudaMalloc");
  check(cudaMemcpy(device, rows, sizeof rows, cudaMemcpyHostToDevice), "cudaMemcpy");
  compute<<<1, sizeof rows / sizeof(Row)>>>(device);
  check(cudaGetLastError(), "launch");
  check(cudaMemcpy(rows, device, sizeof rows, cudaMemcpyDeviceToHost), "cudaMemcpy");
  int status = 0;
  for (const Row& row : rows) {
    if (row.result == expected(row)) continue;
    std::printf("WRONG: got %#llx want %#llx\n", row.result, expected(row));
    status = 1;
  }
  return status;
}
