// Asks whether minus the absolute value is -1.
#include <cstdio>
#include <cstdlib>

struct Row {
  int x;
  int result;
};

__global__ void compute(Row* rows) {
  Row& row = rows[threadIdx.x];
  int negated;
  asm("neg.s32 %0, %1;" : "=r"(negated) : "r"(abs(row.x)));
  row.result = negated == -1 ? -1 : 0;
}

int expected(const Row& row) { return std::abs(row.x) == 1 ? -1 : 0; }

// A CUDA error is not this bug, so it gets an exit status of its own.
void check(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  std::printf("%s: %s\n", call, cudaGetErrorName(status));
  std::exit(2);
}

int main() {
  Row rows[] = {{0}, {1}, {-1}, {5}};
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
