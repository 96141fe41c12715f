// For the host compiler the pragma wins, and a Sample is 2 bytes long.
#pragma pack(push, 1)
struct Sample {
#ifndef WORKAROUND
  __attribute__((aligned(16)))
#endif
  unsigned char channel;
  unsigned char level;
};
#pragma pack(pop)

extern "C" __global__ void read_channel(const Sample* samples, unsigned* out) {
  *out = samples[1].channel;
}
