// Widens an unsigned word. In PTX it is the type of the source that decides how.
#include <cstdio>
#include <cstdlib>

struct Row {
  unsigned x;
  unsigned long long result;
};

__global__ void compute(Row* rows) {
  Row& row = rows[threadIdx.x];
  unsigned long long wide;
  asm("cvt.s64.u32 %0, %1;" : "=l"(wide) : "r"(row.x));
  row.result = wide << 4;
}

unsigned long long expected(const Row& row) { return 16ull * row.x; }

// A CUDA error is not this bug, so it gets an exit status of its own.
void check(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  std::printf("%s: %s\n", call, cudaGetErrorName(status));
  std::exit(2);
}

int main() {
  Row rows[] = {{7}, {0x80000000}, {0xffffffff}};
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
