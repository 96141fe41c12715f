#include "kernel/type.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "kernel/real.hpp"

namespace curepro::kernel {
namespace {

struct TypeFacts {
  int width;
  const char* ptx;
  const char* cpp;
};

constexpr std::array<TypeFacts, type_count> type_facts{{{1, "pred", "bool"},
                                                        {8, "u8", "unsigned char"},
                                                        {8, "s8", "signed char"},
                                                        {16, "u16", "unsigned short"},
                                                        {16, "s16", "short"},
                                                        {32, "u32", "unsigned"},
                                                        {32, "s32", "int"},
                                                        {64, "u64", "unsigned long long"},
                                                        {64, "s64", "long long"},
                                                        {32, "f32", "float"},
                                                        {64, "f64", "double"},
                                                        {16, "f16", "__half"},
                                                        {16, "bf16", "__nv_bfloat16"},
                                                        {32, "f16x2", "__half2"},
                                                        {32, "bf16x2", "__nv_bfloat162"}}};

std::string real_literal(double value, Type type) {
  if (!std::isfinite(value)) {
    return fmt::format("{}{}{}", value < 0 ? "-" : "", type == Type::f64 ? "(double)" : "",
                       std::isnan(value) ? "NAN" : "INFINITY");
  }
  std::string text =
      type == Type::f32 ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return type == Type::f32 ? text + "f" : text;
}

}  // namespace

int width_of(Type type) { return type_facts[static_cast<size_t>(type)].width; }
std::string ptx_name(Type type) { return type_facts[static_cast<size_t>(type)].ptx; }
std::string cpp_name(Type type) { return type_facts[static_cast<size_t>(type)].cpp; }

Type integer_type(int width, bool is_signed) {
  auto index = static_cast<int>(Type::u8);
  for (int narrower = 8; narrower < width; narrower *= 2) index += 2;
  return static_cast<Type>(index + (is_signed ? 1 : 0));
}

Exact saturated(Exact value, int width, bool with_sign) {
  const Exact most = low_bits(with_sign ? width - 1 : width);
  return std::clamp<Exact>(value, with_sign ? -most - 1 : 0, most);
}

std::string cpp_literal(Word bits, Type type) {
  if (is_real(type)) return real_literal(real_of(bits, type), type);
  const int width = width_of(type);
  const Exact number = number_of(bits, type);
  const std::string suffix =
      std::string(is_signed(type) || width < 32 ? "" : "u") + (width == 64 ? "ll" : "");
  // The most negative number has no literal of its own type.
  if (width >= 32 && number == -(Exact{1} << (width - 1)))
    return fmt::format("(-{:#x}{} - 1)", low_bits(width - 1), suffix);
  const auto size = static_cast<Word>(number < 0 ? -number : number);
  const std::string digits = size < 1000 ? std::to_string(size) : fmt::format("{:#x}", size);
  return (number < 0 ? "-" : "") + digits + suffix;
}

std::string ptx_literal(Word bits, Type type) {
  if (type == Type::f32) return fmt::format("0f{:08X}", bits);
  if (type == Type::f64) return fmt::format("0d{:016X}", bits);
  // With a sign whatever the type, as cicc writes them.
  return std::to_string(static_cast<int64_t>(extended(bits, width_of(type), true)));
}

}  // namespace curepro::kernel
