#pragma once

#include <cstdint>
#include <string>

namespace curepro::kernel {

/// The bits of a value, with zeros above its width.
using Word = uint64_t;
/// Wide enough for the true result of any integer operation but a 64-bit unsigned product.
__extension__ using Exact = __int128;
__extension__ using WideWord = unsigned __int128;

enum class Type : uint8_t {
  pred,
  u8,
  s8,
  u16,
  s16,
  u32,
  s32,
  u64,
  s64,
  f32,
  f64,
  f16,
  bf16,
  f16x2,
  bf16x2
};
using enum Type;
constexpr size_t type_count = static_cast<size_t>(Type::bf16x2) + 1;

int width_of(Type type);
/// As PTX has it, without the dot.
std::string ptx_name(Type type);
std::string cpp_name(Type type);
Type integer_type(int width, bool is_signed);

inline int size_of(Type type) { return width_of(type) / 8; }
inline bool is_integer(Type type) { return type >= Type::u8 && type <= Type::s64; }
inline bool is_signed(Type type) { return is_integer(type) && static_cast<int>(type) % 2 == 0; }
inline bool is_real(Type type) { return type == Type::f32 || type == Type::f64; }
/// Whether it has literals, and can be a kernel's input or output.
inline bool is_plain(Type type) { return is_integer(type) || is_real(type); }
/// Values of one storage can stand for each other: an operation decides on the sign.
inline Type storage_of(Type type) {
  return is_signed(type) ? static_cast<Type>(static_cast<int>(type) - 1) : type;
}

inline Word low_bits(int count) { return count >= 64 ? ~Word{0} : (Word{1} << count) - 1; }

/// The number that the low `width` bits stand for.
inline Exact extended(Exact value, int width, bool with_sign) {
  const Word bits = static_cast<Word>(value) & low_bits(width);
  const bool is_negative = with_sign && width > 0 && (bits >> (width - 1)) != 0;
  return is_negative ? static_cast<Exact>(bits) - (Exact{1} << width) : bits;
}

inline Exact number_of(Word bits, Type type) {
  return extended(bits, width_of(type), is_signed(type));
}

/// The nearest number that `width` bits can hold.
Exact saturated(Exact value, int width, bool with_sign);

/// Only for plain types.
std::string cpp_literal(Word bits, Type type);
std::string ptx_literal(Word bits, Type type);

}  // namespace curepro::kernel
