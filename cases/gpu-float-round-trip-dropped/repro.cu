// Converts a float to unsigned, that to float towards zero, and that to unsigned again.
#include <cstdio>
#include <cstdlib>

struct Row {
  float x;
  unsigned result;
};

__global__ void compute(Row* rows) {
  Row& row = rows[threadIdx.x];
  row.result = __float2uint_rn(__uint2float_rz(__float2uint_rn(row.x)));
}

unsigned expected(const Row& row) {
  return row.x < 0x1p32f ? static_cast<unsigned>(row.x) : 0xffffff00;
}

// A CUDA error is not this bug, so it gets an exit status of its own.
void check(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  std::printf("%s: %s\n", call, cudaGetErrorName(status));
  std::exit(2);
}

int main() {
  Row rows[] = {{5}, {3e9f}, {1e12f}};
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
