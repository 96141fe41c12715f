// The host compiler puts `state` into the padding of the union, at 8.
union Payload {
  Payload() {}
  alignas(16) long word;
};
struct Message {
#ifndef WORKAROUND
  [[no_unique_address]]
#endif
  Payload payload;
  unsigned char state;
};

extern "C" __global__ void read_state(const Message* message, unsigned* out) {
  *out = message->state;
}
