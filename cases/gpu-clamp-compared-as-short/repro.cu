// Clamps a value with an unsigned maximum and a signed minimum, and compares its low 16 bits.
#include <cstdio>
#include <cstdlib>

struct Row {
  int x;
  int limit;
  int other;
  int result;
};

__global__ void compute(Row* rows) {
  Row& row = rows[threadIdx.x];
  const unsigned short least = min(static_cast<int>(max(static_cast<unsigned>(row.x), 4u)), 1);
  row.result = static_cast<unsigned short>(row.limit) > least ? row.limit : row.other;
}

int expected(const Row& row) {
  return static_cast<unsigned short>(row.limit) > static_cast<unsigned short>(row.x < 0 ? row.x : 1)
             ? row.limit
             : row.other;
}

// A CUDA error is not this bug, so it gets an exit status of its own.
void check(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  std::printf("%s: %s\n", call, cudaGetErrorName(status));
  std::exit(2);
}

int main() {
  Row rows[] = {{9, 2, 5}, {-7, 65535, 5}, {-7, 3, 5}};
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
