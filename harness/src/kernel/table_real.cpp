// The floating-point operations whose result is defined to the last bit.
#include <cmath>

#include "kernel/real.hpp"
#include "kernel/table.hpp"

namespace curepro::kernel {
namespace {

/// As PTX names each Rounding, and as CUDA's functions do.
constexpr std::array<std::pair<const char*, const char*>, 4> roundings{
    {{"rn", "rn"}, {"rz", "rz"}, {"rp", "ru"}, {"rm", "rd"}}};

struct RealArithmetic {
  const char* name;
  size_t operands;
  Formula formula;
  const char* plain;
};

constexpr std::array<RealArithmetic, 7> real_arithmetic{{
    {"add", 2, [](double a, double b, double) { return a + b; }, "$0 + $1"},
    {"sub", 2, [](double a, double b, double) { return a - b; }, "$0 - $1"},
    {"mul", 2, [](double a, double b, double) { return a * b; }, "$0 * $1"},
    {"fma", 3, [](double a, double b, double c) { return std::fma(a, b, c); }, "fma($0, $1, $2)"},
    {"div", 2, [](double a, double b, double) { return a / b; }, "$0 / $1"},
    {"rcp", 1, [](double a, double, double) { return 1 / a; }, "1 / $0"},
    {"sqrt", 1, [](double a, double, double) { return std::sqrt(a); }, "sqrt($0)"},
}};

// A mode has the Rounding in its low bits, then these, and then the place in real_arithmetic.
constexpr int flushes = 4;
constexpr int clamps_to_one = 8;
constexpr int arithmetic_step = 16;

Rounding rounding_of(const Call& call) { return static_cast<Rounding>(call.op.mode & 3); }

Type part_of(Type type) { return type == f16x2 ? f16 : (type == bf16x2 ? bf16 : type); }

double real_in(const Call& call, Exact operand) {
  return real_of(static_cast<Word>(operand) & low_bits(width_of(part_of(call.type()))),
                 part_of(call.type()));
}

/// Gives `meaning` each half of packed operands in turn.
template <Meaning meaning>
Exact for_each_part(Call& call) {
  if (part_of(call.type()) == call.type()) return meaning(call);
  Call high{call.op, call.a >> 16, call.b >> 16, call.c >> 16};
  const Exact result = meaning(high) << 16 | meaning(call);
  call.require(high.defined);
  return result;
}

Exact in_unit_range(Call& call, double value) {
  call.require(value != 0 || !std::signbit(value));
  return bits_of(std::isnan(value) ? 0 : std::clamp(value, 0.0, 1.0), part_of(call.op.result));
}

Exact arithmetic_result(Call& call) {
  const Type type = part_of(call.type());
  const bool flush = (call.op.mode & flushes) != 0;
  const auto flushed = [&](double value) {
    return flush && std::abs(value) < least_normal(type) ? std::copysign(0.0, value) : value;
  };
  const Word bits = rounded(real_arithmetic.at(call.op.mode / arithmetic_step).formula,
                            flushed(real_in(call, call.a)), flushed(real_in(call, call.b)),
                            flushed(real_in(call, call.c)), type, rounding_of(call));
  if ((call.op.mode & clamps_to_one) != 0) return in_unit_range(call, real_of(bits, type));
  if (!flush) return bits;
  // The manual does not say whether a result is flushed before or after it is rounded.
  call.require(std::abs(real_of(bits, type)) != least_normal(type));
  return bits_of(flushed(real_of(bits, type)), type);
}

Exact least_or_most(Call& call) {
  const double a = real_in(call, call.a);
  const double b = real_in(call, call.b);
  call.require(a != b || std::signbit(a) == std::signbit(b));
  return bits_of(call.op.mode == 0 ? std::fmin(a, b) : std::fmax(a, b), part_of(call.type()));
}

Exact with_other_sign(Call& call) {
  const double a = real_in(call, call.a);
  return bits_of(call.op.mode == 0 ? -a : std::abs(a), part_of(call.type()));
}

Exact compared_reals(Call& call) {
  const double a = real_in(call, call.a);
  const double b = real_in(call, call.b);
  return Exact{std::isunordered(a, b) ? call.op.mode >= 6 : compares(call.op.mode % 6, a, b)};
}

Exact as_other_real(Call& call) {
  return bits_of(real_in(call, call.a), call.op.result, rounding_of(call));
}

Exact as_whole_number(Call& call) {
  const double value = whole(real_in(call, call.a), rounding_of(call));
  if (!call.require(!std::isnan(value))) return 0;
  const auto exact = static_cast<Exact>(std::clamp(value, -0x1p65, 0x1p65));
  const Exact held = saturated(exact, width_of(call.op.result), is_signed(call.op.result));
  // PTX saturates, where a cast is undefined.
  if (call.op.is_on_host) call.require(held == exact);
  return held;
}

Exact from_whole_number(Call& call) {
  const Exact low = call.a & low_bits(32);
  return rounded(real_arithmetic[0].formula, static_cast<double>(call.a - low),
                 static_cast<double>(low), 0, call.op.result, rounding_of(call));
}

/// The bits of a NaN are open, and a signalling one would make minimum and maximum so.
Exact same_bits(Call& call) {
  const auto bits = static_cast<Word>(call.a);
  call.require(is_integer(call.type()) ? !is_signalling(bits, call.op.result)
                                       : !std::isnan(real_in(call, call.a)));
  return call.a;
}

/// As in __float2uint_rn.
std::string word_for(Type type) {
  static const std::array<const char*, type_count> words{
      "",    "",   "",      "ushort", "short", "uint",    "int",
      "ull", "ll", "float", "double", "half",  "bfloat16"};
  return words.at(static_cast<size_t>(type));
}

void add_real_arithmetic(OperationTable& table) {
  for (int index = 0; const auto& [name, operands, formula, plain] : real_arithmetic) {
    const int arithmetic = index++ * arithmetic_step;
    const bool is_slow = index > 4;
    table.stem(Feature::floats, is_slow ? "float.divide" : (index > 2 ? "float.mul" : "float.add"),
               is_slow ? 1 : 4);
    for (const Type type : {f32, f64}) {
      const std::vector<Slot> slots(operands, type);
      const std::string function = operands == 3 ? (type == f32 ? "__fmaf" : "__fma")
                                                 : std::string(type == f32 ? "__f" : "__d") + name;
      for (int mode = 0; const auto& [ptx, cuda] : roundings) {
        table
            .add(fmt::format("{}.{}.{}", name, ptx, ptx_name(type)), type, slots, arithmetic_result)
            .mode(arithmetic + mode)
            .calls(function + "_" + cuda);
        if (mode++ == 0) table.plain(plain);
      }
      if (type != f32 || is_slow) continue;
      table.add(fmt::format("{}.rn.ftz.f32", name), type, slots, arithmetic_result)
          .mode(arithmetic + flushes);
      table.add(fmt::format("{}.rn.sat.f32", name), type, slots, arithmetic_result)
          .mode(arithmetic + clamps_to_one);
    }
  }
}

void add_real_choices(OperationTable& table, Type type) {
  const std::string suffix = "." + ptx_name(type);
  table.stem(Feature::floats, "float.sign", 3);
  table.add("neg" + suffix, type, {type}, with_other_sign).plain("-$0");
  table.add("abs" + suffix, type, {type}, with_other_sign).mode(1).plain("fabs($0)");
  table
      .add("copysign" + suffix, type, {type, type},
           [](Call& x) {
             x.require(!std::isnan(real_in(x, x.a)));
             return Exact{bits_of(std::copysign(real_in(x, x.b), real_in(x, x.a)), x.type())};
           })
      .plain("copysign($1, $0)");
  table.stem(Feature::floats, "float.min-max", 3);
  table.add("min" + suffix, type, {type, type}, least_or_most).plain("fmin($0, $1)");
  table.add("max" + suffix, type, {type, type}, least_or_most).mode(1).plain("fmax($0, $1)");
  if (type == f32)
    table
        .add("cvt.sat.f32.f32", f32, {f32},
             [](Call& x) { return in_unit_range(x, real_in(x, x.a)); })
        .calls("__saturatef");
}

void add_real_tests(OperationTable& table, Type type) {
  const std::string suffix = "." + ptx_name(type);
  table.stem(Feature::floats, "float.compare", 3);
  constexpr std::array ordered{"$0 == $1", "$0 < $1 || $0 > $1", "$0 < $1", "$0 <= $1", "$0 > $1",
                               "$0 >= $1"};
  constexpr std::array unordered{"!($0 < $1 || $0 > $1)", "$0 != $1",  "!($0 >= $1)", "!($0 > $1)",
                                 "!($0 <= $1)",           "!($0 < $1)"};
  for (int mode = 0; const auto& [name, sign] : comparisons) {
    table.add(fmt::format("setp.{}{}", name, suffix), pred, {type, type}, compared_reals)
        .mode(mode)
        .plain(ordered.at(mode));
    table.add(fmt::format("setp.{}u{}", name, suffix), pred, {type, type}, compared_reals)
        .mode(mode + 6)
        .plain(unordered.at(mode));
    ++mode;
  }
  table
      .add("testp.notanumber" + suffix, pred, {type},
           [](Call& x) { return Exact{std::isnan(real_in(x, x.a))}; })
      .plain("isnan($0)");
  table
      .add("testp.infinite" + suffix, pred, {type},
           [](Call& x) { return Exact{std::isinf(real_in(x, x.a))}; })
      .plain("isinf($0)");
  table
      .add("testp.finite" + suffix, pred, {type},
           [](Call& x) { return Exact{std::isfinite(real_in(x, x.a))}; })
      .plain("isfinite($0)");
  table.stem(Feature::floats, "float.round", 2);
  constexpr std::array functions{"rint($0)", "trunc($0)", "ceil($0)", "floor($0)"};
  for (int mode = 0; const auto& [ptx, cuda] : roundings) {
    table
        .add(fmt::format("cvt.{0}i{1}{1}", ptx, suffix), type, {type},
             [](Call& x) {
               return Exact{bits_of(whole(real_in(x, x.a), rounding_of(x)), x.type())};
             })
        .mode(mode)
        .plain(functions.at(mode));
    ++mode;
  }
}

void add_whole_conversions(OperationTable& table, Feature feature, Type real, int arch) {
  const std::string kind = feature == Feature::floats ? "float" : "half";
  for (const Type integer : {s32, u32, s64, u64, s16, u16, s8, u8}) {
    const int width = width_of(integer);
    if (width == 8 && !is_real(real)) continue;
    const bool has_function = width >= 32 || !is_real(real);
    const Slot source{integer, Use::variable};
    for (int mode = 0; const auto& [ptx, cuda] : roundings) {
      const std::string from = fmt::format("cvt.{}.{}.{}", ptx, ptx_name(real), ptx_name(integer));
      const std::string to = fmt::format("cvt.{}i.{}.{}", ptx, ptx_name(integer), ptx_name(real));
      table.stem(feature, kind + ".from-integer", 3);
      table.add(from, real, {source}, from_whole_number).mode(mode).opcode(from).since(arch);
      if (has_function && (real != f64 || width == 64))
        table.calls(fmt::format("__{}2{}_{}", word_for(integer), word_for(real), cuda));
      if (mode == 0 && is_real(real)) table.plain("$0");
      table.stem(feature, kind + ".to-integer", 3);
      table.add(to, integer, {real}, as_whole_number).mode(mode).since(arch);
      if (has_function)
        table.calls(fmt::format("__{}2{}_{}", word_for(real), word_for(integer), cuda));
      if (mode == 1 && is_real(real))
        table.add(to + ".checked", integer, {real}, as_whole_number)
            .mode(mode)
            .opcode(to)
            .plain("(" + cpp_name(integer) + ")$0");
      ++mode;
    }
  }
}

void add_real_conversions(OperationTable& table) {
  for (const Type real : {f32, f64}) add_whole_conversions(table, Feature::floats, real, 0);
  table.stem(Feature::floats, "float.convert", 2);
  table.add("cvt.f64.f32", f64, {f32}, as_other_real).plain("$0");
  for (int mode = 0; const auto& [ptx, cuda] : roundings) {
    table.add(fmt::format("cvt.{}.f32.f64", ptx), f32, {f64}, as_other_real)
        .mode(mode)
        .calls(std::string("__double2float_") + cuda);
    if (mode++ == 0) table.plain("$0");
  }
  for (const auto& [real, integer, to_bits, from_bits] :
       {std::tuple{f32, u32, "__float_as_uint", "__uint_as_float"},
        {f64, s64, "__double_as_longlong", "__longlong_as_double"},
        {f16, u16, "__half_as_ushort", "__ushort_as_half"},
        {bf16, u16, "__bfloat16_as_ushort", "__ushort_as_bfloat16"}}) {
    const std::string move = "mov." + bits_name(integer);
    table.stem(is_real(real) ? Feature::floats : Feature::halves,
               is_real(real) ? "float.bits" : "half.bits", 2);
    table.add("bits." + ptx_name(real), integer, {{real, Use::variable}}, same_bits)
        .opcode(move)
        .calls(to_bits);
    table.add(ptx_name(real) + ".bits", real, {integer}, same_bits).opcode(move).calls(from_bits);
  }
}

void add_half_arithmetic(OperationTable& table, Type type) {
  const std::string suffix = "." + ptx_name(type);
  const std::string pairs = part_of(type) == type ? "" : "2";
  const bool is_brain = part_of(type) == bf16;
  table.stem(Feature::halves, "half.arithmetic", 4);
  for (int index = 0; index < 4; ++index) {
    const RealArithmetic& row = real_arithmetic.at(index);
    const std::vector<Slot> slots(row.operands, type);
    const bool is_fused = row.operands == 3;
    table
        .add(fmt::format("{}.rn{}", row.name, suffix), type, slots,
             for_each_part<arithmetic_result>)
        .mode(index * arithmetic_step)
        .calls(fmt::format("__h{}{}{}", row.name, pairs, is_fused ? "" : "_rn"))
        .since(is_brain ? (is_fused ? 80 : 90) : 53, 1180);
    if (is_brain) continue;
    table
        .add(fmt::format("{}.rn.sat{}", row.name, suffix), type, slots,
             for_each_part<arithmetic_result>)
        .mode(index * arithmetic_step + clamps_to_one)
        .calls(is_fused ? fmt::format("__hfma{}_sat", pairs) : "")
        .since(53);
  }
  table.stem(Feature::halves, "half.sign", 2);
  table.add("neg" + suffix, type, {type}, for_each_part<with_other_sign>)
      .calls("__hneg" + pairs)
      .since(is_brain ? 80 : 53);
  table.add("abs" + suffix, type, {type}, for_each_part<with_other_sign>)
      .mode(1)
      .calls("__habs" + pairs)
      .since(is_brain ? 80 : 53);
  table.stem(Feature::halves, "half.min-max", 2);
  table.add("min" + suffix, type, {type, type}, for_each_part<least_or_most>)
      .calls("__hmin" + pairs)
      .since(80);
  table.add("max" + suffix, type, {type, type}, for_each_part<least_or_most>)
      .mode(1)
      .calls("__hmax" + pairs)
      .since(80);
}

void add_halves(OperationTable& table, Type half, Type pair) {
  const std::string name = ptx_name(half);
  const std::string word = word_for(half);
  const int arch = half == bf16 ? 90 : 53;
  add_half_arithmetic(table, half);
  add_half_arithmetic(table, pair);
  add_whole_conversions(table, Feature::halves, half, arch);
  table.stem(Feature::halves, "half.compare", 2);
  for (int mode = 0; const auto& [test, sign] : comparisons) {
    table.add(fmt::format("setp.{}.{}", test, name), pred, {half, half}, compared_reals)
        .mode(mode)
        .calls(fmt::format("__h{}", test))
        .since(arch);
    table.add(fmt::format("setp.{}u.{}", test, name), pred, {half, half}, compared_reals)
        .mode(mode + 6)
        .calls(fmt::format("__h{}u", test))
        .since(arch);
    ++mode;
  }
  table.stem(Feature::halves, "half.convert", 3);
  table.add("cvt.f32." + name, f32, {half}, as_other_real)
      .calls(fmt::format("__{}2float", word))
      .since(arch, 1180);
  for (int mode = 0; const auto& [ptx, cuda] : roundings) {
    table.add(fmt::format("cvt.{}.{}.f32", ptx, name), half, {f32}, as_other_real)
        .mode(mode++)
        .calls(fmt::format("__float2{}_{}", word, cuda))
        .since(arch, 1180);
  }
  table.stem(Feature::halves, "half.pack", 3);
  table.add("pack." + name, pair, {half, half}, [](Call& x) { return x.a | x.b << 16; })
      .ptx("mov.b32 $r, {$0, $1}")
      .calls(fmt::format("__halves2{}2", word))
      .since(arch);
  table.add("low." + name, half, {pair}, [](Call& x) { return x.a; })
      .ptx("mov.b32 {$r, $h}, $0")
      .calls("__low2" + word)
      .since(arch);
  table.add("high." + name, half, {pair}, [](Call& x) { return x.a >> 16; })
      .ptx("mov.b32 {$h, $r}, $0")
      .calls("__high2" + word)
      .since(arch);
  table
      .add(fmt::format("cvt.rn.{}.f32", ptx_name(pair)), pair, {f32, f32},
           [](Call& x) {
             const Type part = part_of(x.op.result);
             return Exact{bits_of(real_in(x, x.a), part) << 16 | bits_of(real_in(x, x.b), part)};
           })
      .cuda(fmt::format("__floats2{}2_rn($1, $0)", word))
      .since(std::max(arch, 80));
}

}  // namespace

void add_real_operations(OperationTable& table) {
  add_real_conversions(table);
  add_real_arithmetic(table);
  for (const Type type : {f32, f64}) {
    add_real_choices(table, type);
    add_real_tests(table, type);
  }
  add_halves(table, f16, f16x2);
  add_halves(table, bf16, bf16x2);
}

}  // namespace curepro::kernel
