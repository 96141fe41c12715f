// The host compiler makes a Slot 4 bytes long.
struct Header {
  unsigned char kind;
  unsigned length : 19;
};
struct Slot {
#ifndef WORKAROUND
  [[no_unique_address]]
#endif
  Header header;
};

extern "C" __global__ void read_kind(const Slot* slots, unsigned* out) {
  *out = slots[1].header.kind;
}
