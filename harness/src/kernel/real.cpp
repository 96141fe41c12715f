#include "kernel/real.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cfenv>
#include <cfloat>
#include <cmath>

namespace curepro::kernel {
namespace {

struct RealFormat {
  int fraction;
  int exponent;

  int bias() const { return (1 << (exponent - 1)) - 1; }
  Word infinity() const { return low_bits(exponent) << fraction; }
  Word sign() const { return Word{1} << (fraction + exponent); }
  Word quiet() const { return Word{1} << (fraction - 1); }
};

RealFormat format_of(Type type) {
  if (type == Type::f64) return {52, 11};
  if (type == Type::f32) return {23, 8};
  return type == Type::f16 ? RealFormat{10, 5} : RealFormat{7, 8};
}

double under_rounding(Rounding rounding, Formula formula, double a, double b, double c) {
  if (rounding == Rounding::nearest) return formula(a, b, c);
  constexpr std::array modes{FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
  // Through a volatile pointer, so that the compiler cannot move the arithmetic past the calls.
  const volatile Formula call = formula;
  std::fesetround(modes.at(static_cast<size_t>(rounding)));
  const double result = call(a, b, c);
  std::fesetround(FE_TONEAREST);
  return result;
}

}  // namespace

double real_of(Word bits, Type type) {
  if (type == Type::f64) return std::bit_cast<double>(bits);
  if (type == Type::f32) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  if (type == Type::bf16) return real_of(bits << 16, Type::f32);
  const RealFormat format = format_of(type);
  const Word size = bits & (format.sign() - 1);
  if (size > format.infinity()) return NAN;
  const auto exponent = static_cast<int>(size >> format.fraction);
  const Word digits = (size & low_bits(format.fraction)) | (exponent > 0 ? 2 * format.quiet() : 0);
  const double value =
      size == format.infinity()
          ? INFINITY
          : std::ldexp(digits, std::max(exponent, 1) - format.bias() - format.fraction);
  return size == bits ? value : -value;
}

Word bits_of(double value, Type type, Rounding rounding) {
  // The usual case, which the host does many times faster.
  if (type == Type::f32 && rounding == Rounding::nearest && std::abs(value) <= FLT_MAX)
    return std::bit_cast<uint32_t>(static_cast<float>(value));
  const RealFormat format = format_of(type);
  if (std::isnan(value)) return format.infinity() | format.quiet();
  if (type == Type::f64) return std::bit_cast<Word>(value);
  const Word sign = std::signbit(value) ? format.sign() : 0;
  if (value == 0 || std::isinf(value)) return sign | (value == 0 ? 0 : format.infinity());
  const int exponent = std::clamp(std::ilogb(value), 1 - format.bias(), format.bias() + 1);
  const double digits = std::abs(whole(std::ldexp(value, format.fraction - exponent), rounding));
  // A carry out of the digits goes into the exponent by itself.
  const Word size = (static_cast<Word>(exponent + format.bias() - 1) << format.fraction) +
                    static_cast<Word>(std::min(digits, 0x1p40));
  const bool stays_finite =
      rounding == Rounding::zero || rounding == (sign == 0 ? Rounding::down : Rounding::up);
  return sign | std::min(size, format.infinity() - (stays_finite ? 1 : 0));
}

bool is_signalling(Word bits, Type type) {
  return std::isnan(real_of(bits, type)) && (bits & format_of(type).quiet()) == 0;
}

double least_normal(Type type) { return real_of(2 * format_of(type).quiet(), type); }

Word rounded(Formula formula, double a, double b, double c, Type type, Rounding rounding) {
  // Two roundings in one direction are as good as one. Two to the nearest are not, unless the
  // first keeps a trace of what it lost, as the odd one of the two neighbours does.
  double result = under_rounding(rounding, formula, a, b, c);
  const bool may_be_a_tie = (std::bit_cast<Word>(result) & low_bits(28)) == 0;
  if (type != Type::f64 && rounding == Rounding::nearest && may_be_a_tie) {
    if (const Word bits = bits_of(result, type); real_of(bits, type) == result) return bits;
    const double below = under_rounding(Rounding::down, formula, a, b, c);
    const bool is_odd = (std::bit_cast<Word>(below) & 1) != 0;
    result = is_odd ? below : under_rounding(Rounding::up, formula, a, b, c);
  }
  return bits_of(result, type, rounding);
}

double whole(double value, Rounding rounding) {
  if (rounding == Rounding::nearest) return std::nearbyint(value);
  if (rounding == Rounding::zero) return std::trunc(value);
  return rounding == Rounding::up ? std::ceil(value) : std::floor(value);
}

}  // namespace curepro::kernel
