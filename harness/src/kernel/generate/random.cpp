#include "kernel/generate/random.hpp"

#include <array>
#include <cmath>

#include "kernel/real.hpp"

namespace curepro::kernel {
namespace {

Word edge_integer(Random& random, int width) {
  const int place = random.below(width);
  const Word nudge = random.percent(50) ? 0 : random.below(3) - 1;
  switch (random.below(13)) {
    case 0:
      return random.below(2);
    case 1:
      return random.below(6);
    case 2:
      return random.below(40);
    case 3:
      return -random.between(1, random.percent(50) ? 2 : 40);
    case 4:
      return (Word{1} << place) + nudge;
    case 5:
      return -(Word{1} << place) + nudge;
    case 6:
      return (Word{1} << (width - 1)) + nudge;
    case 7:
      return low_bits(
                 std::min(width, random.pick(std::array{7, 8, 8, 15, 16, 16, 23, 24, 31, 32}))) +
             nudge;
    case 8:
      return low_bits(random.between(1, width)) << place;
    case 9:
      return random.bits() >> (63 - place);
    case 10:
      return random.bits() << place;
    case 11: {
      if (width == 8) return random.bits();
      const Word low = edge_integer(random, width / 2) & low_bits(width / 2);
      return edge_integer(random, width / 2) << width / 2 | low;
    }
    default:
      return random.bits();
  }
}

Word edge_real(Random& random, Type type) {
  const Word sign = random.percent(40) ? Word{1} << (width_of(type) - 1) : 0;
  const Word infinity = bits_of(INFINITY, type);
  const int kind = random.below(10);
  Word size = 0;
  if (kind < 3) {
    size = bits_of(random.below(9) / 2.0, type);
  } else if (kind < 5) {
    // Where a conversion to an integer or to a narrower type tips over.
    const int power =
        random.pick(std::array{-25, -24, -14, -1, 0, 7, 8, 11, 15, 16, 23, 24, 31, 32, 53, 63, 64});
    size = bits_of(std::ldexp(1, power), type) + random.below(3) - 1;
  } else if (kind < 9) {
    const auto digits =
        static_cast<double>(random.bits() >> random.pick(std::array{11, 11, 40, 52, 60}));
    size = bits_of(std::ldexp(digits, random.between(-6, 18) - std::ilogb(digits + 1)), type);
  } else {
    const Word least = bits_of(least_normal(type), type);
    size = random.pick(
        std::array{Word{1}, least - 1, least, least + 1, infinity - 1, random.bits() % infinity});
  }
  return sign | size;
}

}  // namespace

Word edge_value(Random& random, Type type) {
  return is_real(type) ? edge_real(random, type)
                       : edge_integer(random, width_of(type)) & low_bits(width_of(type));
}

}  // namespace curepro::kernel
