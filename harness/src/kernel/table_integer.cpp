// Arithmetic, logic, comparisons and conversions of integers.
#include "kernel/table.hpp"

namespace curepro::kernel {
namespace {

constexpr std::array unsigned_types{u32, u64, u16, u8};
constexpr std::array signed_types{s32, s64, s16, s8};

/// The type that PTX names in arithmetic that wraps. The low 8 bits of 16 come out right.
std::string wrapping_name(Type type) { return fmt::format("s{}", std::max(width_of(type), 16)); }

/// C++ computes in int at least, and lets the compiler assume that a signed result fits.
Exact without_overflow(Call& call, Exact value) {
  call.require(value == extended(value, std::max(call.width(), 32), true));
  return value;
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

}  // namespace

void add_integer_operations(OperationTable& table) {
  add_copies(table);
  add_conversions(table);
  add_logic(table);
  add_arithmetic(table);
  add_choices(table);
  add_shifts(table);
}

}  // namespace curepro::kernel
