// Arithmetic, logic, comparisons and conversions of integers.
#include "kernel/table.hpp"

namespace curepro::kernel {
namespace {

constexpr std::array unsigned_types{u32, u64, u16, u8};
constexpr std::array signed_types{s32, s64, s16, s8};
constexpr std::array integer_types{u32, s32, u64, s64, u16, s16, u8, s8};

/// The type that PTX names in arithmetic that wraps. The low 8 bits of 16 come out right.
std::string wrapping_name(Type type) { return fmt::format("s{}", std::max(width_of(type), 16)); }

/// C++ computes in int at least, and lets the compiler assume that a signed result fits.
Exact without_overflow(Call& call, Exact value) {
  call.require(value == extended(value, std::max(call.width(), 32), true));
  return value;
}

Exact product_of(const Call& call) {
  return static_cast<Exact>(static_cast<WideWord>(call.a) * static_cast<WideWord>(call.b));
}

void add_copies(OperationTable& table) {
  table.stem(Feature::integers, "copy", 0);
  for (const Type type : {u32, u64, u16, u8, pred, f32, f64, f16, bf16, f16x2, bf16x2}) {
    table.add("mov." + bits_name(type), type, {type}, [](Call& x) { return x.a; })
        .opcode("mov." + register_name(type))
        .plain("$0");
    if (type != pred && !is_plain(type)) table.cuda("$0");
  }
}

void add_arithmetic(OperationTable& table) {
  const auto wrapping = [&](const std::string& name, size_t operands, const char* cpp,
                            Meaning meaning) {
    for (const Type type : unsigned_types) {
      table
          .add(fmt::format("{}.s{}", name, width_of(type)), type, std::vector<Slot>(operands, type),
               meaning)
          .opcode(name + "." + wrapping_name(type))
          .plain(fmt::format(fmt::runtime(cpp), type == u16 ? "(unsigned)" : ""));
    }
  };
  const auto checked = [&](const std::string& name, size_t operands, const char* cpp,
                           Meaning meaning) {
    for (const Type type : signed_types) {
      table
          .add(name + "." + ptx_name(type) + ".checked", type, std::vector<Slot>(operands, type),
               meaning)
          .opcode(name + "." + wrapping_name(type))
          .plain(cpp);
    }
  };
  table.stem(Feature::integers, "neg", 4);
  wrapping("neg", 1, "-$0", [](Call& x) { return -x.a; });
  checked("neg", 1, "-$0", [](Call& x) { return without_overflow(x, -x.a); });
  table.stem(Feature::integers, "add", 10);
  wrapping("add", 2, "$0 + $1", [](Call& x) { return x.a + x.b; });
  wrapping("sub", 2, "$0 - $1", [](Call& x) { return x.a - x.b; });
  checked("add", 2, "$0 + $1", [](Call& x) { return without_overflow(x, x.a + x.b); });
  checked("sub", 2, "$0 - $1", [](Call& x) { return without_overflow(x, x.a - x.b); });
  table.stem(Feature::integers, "mul", 5);
  wrapping("mul.lo", 2, "{}$0 * $1", [](Call& x) { return product_of(x); });
  checked("mul.lo", 2, "$0 * $1", [](Call& x) { return without_overflow(x, x.a * x.b); });
  wrapping("mad.lo", 3, "{}$0 * $1 + $2",
           [](Call& x) { return static_cast<Word>(product_of(x)) + x.c; });

  table.stem(Feature::integers, "abs", 3);
  for (const Type type : signed_types) {
    const bool is_wide = width_of(type) >= 32;
    table
        .add("abs." + ptx_name(type), is_wide ? storage_of(type) : type, {type},
             [](Call& x) { return absolute(x.a); })
        .plain(is_wide ? fmt::format("$0 < 0 ? -({})$0 : $0", cpp_name(storage_of(type)))
                       : "abs($0)");
    if (!is_wide) continue;
    table
        .add("abs." + ptx_name(type) + ".checked", type, {type},
             [](Call& x) { return without_overflow(x, absolute(x.a)); })
        .opcode("abs." + ptx_name(type))
        .plain("abs($0)");
  }
}

void add_logic(OperationTable& table) {
  const auto for_each_width = [&](const std::string& name, size_t operands, const char* cpp,
                                  Meaning meaning) {
    for (const Type type : unsigned_types) {
      table.add(name + "." + bits_name(type), type, std::vector<Slot>(operands, type), meaning)
          .opcode(name + "." + register_name(type))
          .plain(cpp);
    }
  };
  const Meaning both = [](Call& x) { return x.a & x.b; };
  const Meaning either = [](Call& x) { return x.a | x.b; };
  const Meaning one = [](Call& x) { return x.a ^ x.b; };
  const Meaning flipped = [](Call& x) { return ~x.a; };
  table.stem(Feature::integers, "not", 3);
  for_each_width("not", 1, "~$0", flipped);
  table.stem(Feature::integers, "logic", 10);
  for_each_width("and", 2, "$0 & $1", both);
  for_each_width("or", 2, "$0 | $1", either);
  for_each_width("xor", 2, "$0 ^ $1", one);
  table.stem(Feature::integers, "condition", 2);
  table.add("and.pred", pred, {pred, pred}, both).plain("$0 && $1");
  table.add("or.pred", pred, {pred, pred}, either).plain("$0 || $1");
  table.add("xor.pred", pred, {pred, pred}, one).plain("$0 != $1");
  table.add("not.pred", pred, {pred}, flipped).plain("!$0");
}

void add_shifts(OperationTable& table) {
  const Slot amount{u32, Use::amount};
  // PTX takes any amount, and C++ only those below the promoted width.
  static constexpr auto amount_of = [](Call& x) {
    if (x.op.mode == 1) x.require(x.b < std::max(x.width(), 32));
    // Against the manual, every ptxas at every level reads only 16 bits of the amount here.
    if (x.width() == 16) x.require(x.b <= 0xffff);
    return static_cast<int>(std::min<Exact>(x.b, x.width()));
  };
  const auto shift = [&](const std::string& name, Type type, const std::string& cpp,
                         Meaning meaning) {
    table.add(name + ".checked", type, {type, amount}, meaning).mode(1).plain(cpp);
    if (width_of(type) == 8) return;
    table.opcode(name);
    table.add(name, type, {type, amount}, meaning);
  };
  table.stem(Feature::integers, "shl", 6);
  for (const Type type : unsigned_types) {
    shift("shl." + bits_name(type), type, width_of(type) < 32 ? "(unsigned)$0 << $1" : "$0 << $1",
          [](Call& x) { return static_cast<Exact>(static_cast<WideWord>(x.a) << amount_of(x)); });
  }
  table.stem(Feature::integers, "shr", 7);
  for (const Type type : integer_types)
    shift("shr." + ptx_name(type), type, "$0 >> $1", [](Call& x) { return x.a >> amount_of(x); });
}

void add_choices(OperationTable& table) {
  table.stem(Feature::integers, "compare", 8);
  const Meaning holds = [](Call& x) { return -Exact{compares(x.op.mode, x.a, x.b)}; };
  for (int mode = 0; const auto& [name, sign] : comparisons) {
    for (const Type type : integer_types) {
      table.add(fmt::format("setp.{}.{}", name, ptx_name(type)), pred, {type, type}, holds)
          .mode(mode)
          .plain(fmt::format("$0 {} $1", sign));
      if (width_of(type) != 32) continue;
      table.add(fmt::format("set.{}.u32.{}", name, ptx_name(type)), u32, {type, type}, holds)
          .mode(mode)
          .plain(fmt::format("$0 {} $1 ? ~0u : 0u", sign));
    }
    ++mode;
  }
  for (const Type type : {u32, u64, u16})
    table.add("cnot." + bits_name(type), type, {type}, [](Call& x) { return Exact{x.a == 0}; })
        .plain("!$0");

  table.stem(Feature::integers, "select", 4);
  for (const Type type : {u32, u64, u16, u8, f32, f64}) {
    table
        .add("selp." + bits_name(type), type, {type, type, pred},
             [](Call& x) { return x.c != 0 ? x.a : x.b; })
        .opcode("selp." + register_name(type))
        .plain("$2 ? $0 : $1");
  }
  for (const Type type : {u32, u64, u16}) {
    table
        .add("slct." + bits_name(type) + ".s32", type, {type, type, s32},
             [](Call& x) { return x.c >= 0 ? x.a : x.b; })
        .plain("$2 >= 0 ? $0 : $1");
  }

  table.stem(Feature::integers, "min-max", 7);
  for (const Type type : integer_types) {
    table
        .add("min." + ptx_name(type), type, {type, type},
             [](Call& x) { return std::min(x.a, x.b); })
        .plain("min($0, $1)");
    table
        .add("max." + ptx_name(type), type, {type, type},
             [](Call& x) { return std::max(x.a, x.b); })
        .plain("max($0, $1)");
  }
  const Meaning least_or_zero = [](Call& x) { return std::max<Exact>(std::min(x.a, x.b), 0); };
  const Meaning most_or_zero = [](Call& x) { return std::max<Exact>(std::max(x.a, x.b), 0); };
  table.add("min.relu.s32", s32, {s32, s32}, least_or_zero)
      .calls("__vimin_s32_relu")
      .since(90, 1200);
  table.add("max.relu.s32", s32, {s32, s32}, most_or_zero)
      .calls("__vimax_s32_relu")
      .since(90, 1200);
}

void add_conversions(OperationTable& table) {
  const Meaning same = [](Call& x) { return x.a; };
  table.stem(Feature::conversions, "convert", 9);
  for (const Type to : integer_types) {
    if (!is_signed(to)) {
      table.add("cvt." + ptx_name(to) + ".pred", to, {pred}, same)
          .ptx(fmt::format("selp.{} $r, 1, 0, $0", register_name(to)))
          .plain("$0");
    }
    for (const Type from : integer_types) {
      if (width_of(from) == width_of(to)) continue;
      const std::string name = fmt::format("cvt.{}.{}", ptx_name(to), ptx_name(from));
      table.add(name, to, {{from, Use::variable}}, same).opcode(name).plain("$0");
      if (width_of(from) > width_of(to) || is_signed(from) != is_signed(to)) continue;
      // The same instruction on a register that is as wide as its result.
      table
          .add(name + ".in-place", to, {{to, Use::variable}},
               [](Call& x) { return extended(x.a, x.op.mode, is_signed(x.type())); })
          .mode(width_of(from))
          .opcode(name)
          .plain(fmt::format("({})$0", cpp_name(from)));
    }
  }
  table.stem(Feature::conversions, "pack", 3);
  for (const auto& [whole, half, spare] :
       {std::tuple{u64, u32, "$w"}, std::tuple{u32, u16, "$h"}}) {
    const std::string move = "mov." + bits_name(whole);
    const Slot source{whole, Use::variable};
    table.add(move + ".low", half, {source}, same)
        .ptx(fmt::format("{} {{$r, {}}}, $0", move, spare))
        .plain("$0");
    table.add(move + ".high", half, {source}, [](Call& x) { return x.a >> (x.width() / 2); })
        .ptx(fmt::format("{} {{{}, $r}}, $0", move, spare))
        .plain(fmt::format("$0 >> {}", width_of(half)));
    table.add(move + ".pack", whole, {half, half}, [](Call& x) { return x.a | x.b << x.width(); })
        .ptx(move + " $r, {$0, $1}")
        .plain(fmt::format("$0 | ({})$1 << {}", cpp_name(whole), width_of(half)));
  }
}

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
    table
        .add("rem." + ptx_name(type), type, slots,
             [](Call& x) { return divides(x) ? x.a % x.b : 0; })
        .plain("$0 % $1");
    // The PTX manual leaves the sign of a remainder open.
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

void add_integer_operations(OperationTable& table) {
  add_copies(table);
  add_conversions(table);
  add_logic(table);
  add_arithmetic(table);
  add_choices(table);
  add_shifts(table);
  add_wide_products(table);
  add_divisions(table);
  add_integer_intrinsics(table);
  add_saturations(table);
  add_128_bit_steps(table);
  add_carries(table);
}

}  // namespace curepro::kernel
