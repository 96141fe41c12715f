// Integer operations whose true result is wider than a register, or is held within one.
#include "kernel/table.hpp"

namespace curepro::kernel {
namespace {

void add_wide_products(OperationTable& table) {
  const Meaning product = [](Call& x) { return x.a * x.b + x.c; };
  const Meaning high = [](Call& x) { return (product_of(x) >> x.width()) + x.c; };
  table.stem(Feature::integers, "mul.wide", 4);
  for (const Type type : {u32, s32, u16, s16}) {
    const Type wide = integer_type(2 * width_of(type), is_signed(type));
    const std::string times = fmt::format("({})$0 * $1", cpp_name(wide));
    table.add("mul.wide." + ptx_name(type), wide, {type, type}, product).plain(times);
    table
        .add("mad.wide." + ptx_name(type), storage_of(wide), {type, type, storage_of(wide)},
             product)
        .plain(times + " + $2");
  }
  table.stem(Feature::intrinsics, "mul.hi", 4);
  for (const auto& [type, cpp] : {std::pair{u32, "__umulhi($0, $1)"},
                                  {s32, "__mulhi($0, $1)"},
                                  {u64, "__umul64hi($0, $1)"},
                                  {s64, "__mul64hi($0, $1)"},
                                  {u16, "((unsigned)$0 * $1 >> 16)"},
                                  {s16, "($0 * $1 >> 16)"}}) {
    table.add("mul.hi." + ptx_name(type), type, {type, type}, high).cuda(cpp);
    table.add("mad.hi." + ptx_name(type), storage_of(type), {type, type, storage_of(type)}, high)
        .cuda(std::string(cpp) + " + $2");
  }
}

void add_divisions(OperationTable& table) {
  static constexpr auto divides = [](Call& x) {
    return x.require(x.b != 0) && x.require(x.a / x.b == number_of(x.a / x.b, x.type()));
  };
  table.stem(Feature::integers, "divide", 2);
  for (const Type type : integer_types) {
    const std::vector<Slot> slots{type, {type, Use::divisor}};
    table
        .add("div." + ptx_name(type), type, slots,
             [](Call& x) { return divides(x) ? x.a / x.b : 0; })
        .plain("$0 / $1");
    // The PTX manual leaves open which way a negative quotient rounds.
    if (is_signed(type)) table.only_cpp();
    table
        .add("rem." + ptx_name(type), type, slots,
             [](Call& x) { return divides(x) ? x.a % x.b : 0; })
        .plain("$0 % $1");
    if (is_signed(type)) table.only_cpp();
  }
}

void add_saturations(OperationTable& table) {
  static constexpr auto clamped = [](const Call& x, Exact value) {
    return saturated(value, width_of(x.op.result), is_signed(x.op.result));
  };
  table.stem(Feature::intrinsics, "add.sat", 3);
  table.add("add.sat.s32", s32, {s32, s32}, [](Call& x) { return clamped(x, x.a + x.b); });
  table.add("sub.sat.s32", s32, {s32, s32}, [](Call& x) { return clamped(x, x.a - x.b); });
  table.add("mad.hi.sat.s32", s32, {s32, s32, s32},
            [](Call& x) { return clamped(x, (x.a * x.b >> 32) + x.c); });
  table.stem(Feature::conversions, "cvt.sat", 2);
  for (const Type to : integer_types) {
    for (const Type from : integer_types) {
      const bool always_fits = is_signed(from) == is_signed(to)
                                   ? width_of(to) >= width_of(from)
                                   : is_signed(to) && width_of(to) > width_of(from);
      if (always_fits) continue;
      const std::string name = fmt::format("cvt.sat.{}.{}", ptx_name(to), ptx_name(from));
      table.add(name, to, {{from, Use::variable}}, [](Call& x) { return clamped(x, x.a); })
          .opcode(name);
    }
  }
  table.stem(Feature::conversions, "cvt.pack", 1);
  for (const Type part : {u16, s16, u8, s8}) {
    const bool keeps_rest = width_of(part) == 8;
    table
        .add(fmt::format("cvt.pack.sat.{}.s32{}", ptx_name(part), keeps_rest ? ".b32" : ""), u32,
             std::vector<Slot>(keeps_rest ? 3 : 2, s32),
             [](Call& x) {
               const auto to = static_cast<Type>(x.op.mode);
               const int width = width_of(to);
               const auto field = [&](Exact value) {
                 return saturated(value, width, is_signed(to)) & low_bits(width);
               };
               return extended(x.c, 32, false) << 2 * width | field(x.a) << width | field(x.b);
             })
        .mode(static_cast<int>(part))
        .since(75);
  }
}

void add_carries(OperationTable& table) {
  table.stem(Feature::carries, "carry", 5);
  for (const Type type : {u32, u64}) {
    const auto chain = [&](const std::string& name, const std::string& ptx, Meaning meaning) {
      table.add(name + "." + ptx_name(type), type, {type, type, type, type}, meaning)
          .ptx(replace_all(replace_all(ptx, "T", ptx_name(type)), "$w", type == u32 ? "$w" : "$l"));
    };
    chain("add.cc+addc", "add.cc.T $w, $0, $1; addc.T $r, $2, $3",
          [](Call& x) { return x.c + x.d + ((x.a + x.b) >> x.width()); });
    chain("sub.cc+subc", "sub.cc.T $w, $0, $1; subc.T $r, $2, $3",
          [](Call& x) { return x.c - x.d + ((x.a - x.b) >> x.width()); });
    chain("add.cc+addc.cc+addc", "add.cc.T $w, $0, $1; addc.cc.T $w, $2, $3; addc.T $r, $w, 0",
          [](Call& x) {
            const Exact middle = x.c + x.d + ((x.a + x.b) >> x.width());
            return middle + (middle >> x.width());
          });
    chain("sub.cc+subc.cc+subc", "sub.cc.T $w, $0, $1; subc.cc.T $w, $2, $3; subc.T $r, $w, 0",
          [](Call& x) {
            const Exact middle = x.c - x.d + ((x.a - x.b) >> x.width());
            return middle + (middle >> x.width());
          });
    chain("mad.cc+madc", "mad.lo.cc.T $w, $0, $1, $2; madc.hi.T $r, $0, $1, $3", [](Call& x) {
      return static_cast<Exact>((static_cast<WideWord>(product_of(x)) + x.c) >> x.width()) + x.d;
    });
    chain("mad.hi.cc+addc", "mad.hi.cc.T $w, $0, $1, $2; addc.T $r, $w, $3", [](Call& x) {
      const Exact sum = static_cast<Exact>(static_cast<WideWord>(product_of(x)) >> x.width()) + x.c;
      return sum + x.d + (sum >> x.width());
    });
    chain("guarded.add.cc+addc",
          "setp.ne.T $p, $0, $3; mov.T $w, $2; @$p add.cc.T $w, $0, $1; @$p addc.T $w, $w, $2; "
          "mov.T $r, $w",
          [](Call& x) { return x.a != x.d ? x.a + x.b + x.c + ((x.a + x.b) >> x.width()) : x.c; });
  }
  table
      .add("add.cc+addc.pack", u64, {u32, u32, u32, u32},
           [](Call& x) { return x.a + x.b + ((x.c + x.d) << 32); })
      .ptx("add.cc.u32 $w, $0, $1; addc.u32 $x, $2, $3; mov.b64 $r, {$w, $x}");

  table.stem(Feature::inline_ptx, "guarded", 2);
  for (const Type type : {u32, s32}) {
    table
        .add("guarded.add." + ptx_name(type), u32, {type, type, u32, u32},
             [](Call& x) { return x.a < x.b ? x.c + x.d : x.c; })
        .ptx(fmt::format(
            "setp.lt.{} $p, $0, $1; mov.b32 $w, $2; @$p add.s32 $w, $w, $3; mov.b32 $r, $w",
            ptx_name(type)));
  }
}

void add_128_bit_steps(OperationTable& table) {
  static constexpr auto joined = [](Exact high, Exact low) {
    return static_cast<WideWord>(high) << 64 | static_cast<Word>(low);
  };
  const std::string first = "((unsigned __int128)$0 << 64 | $1)";
  const std::string second = "((unsigned __int128)$2 << 64 | $3)";
  const auto step = [&](const char* name, std::vector<Slot> slots, const std::string& cpp,
                        Meaning meaning) {
    table.add(name, u64, std::move(slots), meaning).plain(cpp).only_cpp();
  };
  table.stem(Feature::carries, "int128", 2);
  step("add.u128", {u64, u64, u64, u64}, "(" + first + " + " + second + ") >> 64",
       [](Call& x) { return static_cast<Exact>((joined(x.a, x.b) + joined(x.c, x.d)) >> 64); });
  step("sub.u128", {u64, u64, u64, u64}, "(" + first + " - " + second + ") >> 64",
       [](Call& x) { return static_cast<Exact>((joined(x.a, x.b) - joined(x.c, x.d)) >> 64); });
  step("lt.u128", {u64, u64, u64, u64}, first + " < " + second,
       [](Call& x) { return Exact{joined(x.a, x.b) < joined(x.c, x.d)}; });
  step("mul.u128", {u64, u64, u64}, first + " * $2 >> 64",
       [](Call& x) { return static_cast<Exact>(joined(x.a, x.b) * static_cast<Word>(x.c) >> 64); });
  step("mad.s128", {s64, s64, s64}, "((__int128)$0 * $1 + $2) >> 64",
       [](Call& x) { return (x.a * x.b + x.c) >> 64; });
  step("shr.s128", {u64, u64, {u32, Use::amount}}, "(__int128)" + first + " >> ($2 & 127)",
       [](Call& x) { return static_cast<Exact>(joined(x.a, x.b)) >> static_cast<int>(x.c & 127); });
}

void add_integer_intrinsics(OperationTable& table) {
  const Meaning product24 = [](Call& x) {
    const bool sign = is_signed(x.type());
    return (extended(x.a, 24, sign) * extended(x.b, 24, sign) >> x.op.mode) + x.c;
  };
  table.stem(Feature::intrinsics, "mul24", 3);
  for (const Type type : {s32, u32}) {
    table.add("mul24.lo." + ptx_name(type), type, {type, type}, product24)
        .calls(type == s32 ? "__mul24" : "__umul24");
    table.add("mul24.hi." + ptx_name(type), type, {type, type}, product24).mode(16);
    table.add("mad24.lo." + ptx_name(type), type, {type, type, type}, product24);
    table.add("mad24.hi." + ptx_name(type), type, {type, type, type}, product24).mode(16);
  }
  table.stem(Feature::intrinsics, "sad", 2);
  for (const Type type : {s32, u32, s64, u64, s16, u16}) {
    table.add("sad." + ptx_name(type), storage_of(type), {type, type, storage_of(type)},
              [](Call& x) { return absolute(x.a - x.b) + x.c; });
    if (width_of(type) == 32) table.calls(type == s32 ? "__sad" : "__usad");
  }
  table.stem(Feature::intrinsics, "average", 1);
  for (const auto& [name, type, round] : {std::tuple{"__hadd", s32, 0},
                                          {"__rhadd", s32, 1},
                                          {"__uhadd", u32, 0},
                                          {"__urhadd", u32, 1}}) {
    table.add(name, type, {type, type}, [](Call& x) { return (x.a + x.b + x.op.mode) >> 1; })
        .mode(round)
        .calls(name)
        .only_cpp();
  }
}

}  // namespace

void add_wide_operations(OperationTable& table) {
  add_wide_products(table);
  add_divisions(table);
  add_integer_intrinsics(table);
  add_saturations(table);
  add_128_bit_steps(table);
  add_carries(table);
}

}  // namespace curepro::kernel
