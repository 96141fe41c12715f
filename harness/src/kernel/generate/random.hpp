#pragma once

#include "kernel/type.hpp"

namespace curepro::kernel {

/// SplitMix64. Unlike the standard distributions, it gives the same numbers with every compiler.
/// So that their order is the same too, no two arguments of one call may draw from it.
class Random {
 public:
  Random(uint64_t seed, uint64_t stream) : state_(seed) {
    state_ = bits() + stream;
    state_ = bits();
  }

  Word bits() {
    Word mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
  }
  int below(size_t count) { return static_cast<int>((bits() >> 32) * count >> 32); }
  int between(int least, int most) { return least + below(most - least + 1); }
  bool percent(int chance) { return below(100) < chance; }

  template <class List>
  auto pick(const List& list) {
    return list[below(std::size(list))];
  }

 private:
  uint64_t state_;
};

/// Mostly at an edge: near zero, a power of two or an end of the range, or a mask.
Word edge_value(Random& random, Type type);

}  // namespace curepro::kernel
