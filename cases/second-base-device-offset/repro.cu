// Span is aligned to 4, so it starts at 4 in Slice, and its `stride` is at 8.
struct Id {
  unsigned short value;
};
struct Owner : Id {};
struct Span {
  Id first;
  unsigned stride;
  Owner last;
};
#ifdef WORKAROUND
struct Slice : Owner {
  Span span;
};
#define STRIDE span.stride
#else
struct Slice : Owner, Span {};
#define STRIDE stride
#endif

extern "C" __global__ void read_stride(const Slice* slice, unsigned* out) { *out = slice->STRIDE; }
