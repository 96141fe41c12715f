// Takes the mask that a comparison gives, and keeps the bits that it shares with its magnitude.
__global__ void compute(int* data) {
  const int x = data[threadIdx.x];
#ifdef WORKAROUND
  const int mask = x == 0 ? -1 : 0;
#else
  int mask;
  asm("set.eq.u32.s32 %0, %1, 0;" : "=r"(mask) : "r"(x));
#endif
  data[threadIdx.x] = mask & abs(mask);
}
