// The magnitude of an int as an unsigned number, which is defined for every int, made a float.
#include <climits>
#include <cstdio>
#include <cstdlib>

struct Row {
  int x;
  float result;
};

__global__ void compute(Row* rows) {
  Row& row = rows[threadIdx.x];
  const unsigned magnitude = row.x < 0 ? -static_cast<unsigned>(row.x) : row.x;
  row.result = magnitude;
}

float expected(const Row& row) { return std::llabs(row.x); }

// A CUDA error is not this bug, so it gets an exit status of its own.
void check(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  std::printf("%s: %s\n", call, cudaGetErrorName(status));
  std::exit(2);
}

int main() {
  Row rows[] = {{5}, {-5}, {INT_MIN}};
  Row* device;
  check(cudaMalloc(&device, sizeof rows), "cudaMalloc");
  check(cudaMemcpy(device, rows, sizeof rows, cudaMemcpyHostToDevice), "cudaMemcpy");
  compute<<<1, sizeof rows / sizeof(Row)>>>(device);
  check(cudaGetLastError(), "launch");
  check(cudaMemcpy(rows, device, sizeof rows, cudaMemcpyDeviceToHost), "cudaMemcpy");
  int status = 0;
  for (const Row& row : rows) {
    if (row.result == expected(row)) continue;
    std::printf("WRONG: got %.1f want %.1f\n", row.result, expected(row));
    status = 1;
  }
  return status;
}
