// Counting, moving and masking bits and bytes.
#include <bit>

#include "kernel/table.hpp"

namespace curepro::kernel {
namespace {

const Slot bit_count{u32, Use::amount};

void add_bit_counts(OperationTable& table) {
  static constexpr auto highest = [](Exact value) {
    return 63 - std::countl_zero(static_cast<Word>(value));
  };
  table.stem(Feature::bits, "count", 4);
  for (const Type type : {u32, u64}) {
    const std::string suffix = type == u64 ? "ll" : "";
    table
        .add("popc." + bits_name(type), s32, {type},
             [](Call& x) { return Exact{std::popcount(static_cast<Word>(x.a))}; })
        .calls("__popc" + suffix);
    table
        .add("clz." + bits_name(type), s32, {type},
             [](Call& x) { return Exact{x.width() - 1 - highest(x.a)}; })
        .calls("__clz" + suffix);
    table.add("__ffs" + suffix, s32, {type}, [](Call& x) { return Exact{highest(x.a & -x.a) + 1}; })
        .calls("__ffs" + suffix)
        .only_cpp();
  }
  for (const Type type : {u32, s32, u64, s64}) {
    for (const int as_shift : {0, 1}) {
      table
          .add(fmt::format("bfind.{}{}", as_shift != 0 ? "shiftamt." : "", ptx_name(type)), u32,
               {type},
               [](Call& x) {
                 const int place = highest(x.a < 0 ? ~x.a : x.a);
                 return Exact{x.op.mode != 0 && place >= 0 ? x.width() - 1 - place : place};
               })
          .mode(as_shift);
    }
  }
  table.stem(Feature::bits, "brev", 1);
  for (const Type type : {u32, u64}) {
    table
        .add("brev." + bits_name(type), type, {type},
             [](Call& x) {
               const auto bits = static_cast<Word>(x.a);
               Word reversed = 0;
               for (int i = 0; i < x.width(); ++i) reversed = reversed << 1 | (bits >> i & 1);
               return Exact{reversed};
             })
        .calls(type == u64 ? "__brevll" : "__brev");
  }
}

void add_funnels(OperationTable& table) {
  static constexpr auto steps = [](const Call& x) {
    return static_cast<int>(x.op.mode != 0 ? std::min<Exact>(x.c, 32) : x.c & 31);
  };
  table.stem(Feature::bits, "funnel", 3);
  for (const int clamps : {0, 1}) {
    const std::string kind = clamps != 0 ? ".clamp.b32" : ".wrap.b32";
    const std::string suffix = clamps != 0 ? "c" : "";
    table
        .add("shf.l" + kind, u32, {u32, u32, bit_count},
             [](Call& x) { return (x.b << 32 | x.a) << steps(x) >> 32; })
        .mode(clamps)
        .calls("__funnelshift_l" + suffix);
    table
        .add("shf.r" + kind, u32, {u32, u32, bit_count},
             [](Call& x) { return (x.b << 32 | x.a) >> steps(x); })
        .mode(clamps)
        .calls("__funnelshift_r" + suffix);
  }
  for (const Type type : {u32, u64, u16, u8}) {
    table
        .add("rotate." + bits_name(type), type, {type, bit_count},
             [](Call& x) {
               const auto by = static_cast<int>(x.b & (x.width() - 1));
               return x.a << by | x.a >> (x.width() - by);
             })
        .plain(fmt::format("$0 << ($1 & {0}) | $0 >> (-$1 & {0})", width_of(type) - 1))
        .ptx(type == u32 ? "shf.l.wrap.b32 $r, $0, $0, $1" : "");
  }
}

/// Each digit of `selector` picks one of the eight bytes, or with 8 added, that byte's sign.
Exact permuted(const Call& x, Exact selector) {
  const auto bytes = static_cast<Word>(x.b << 32 | x.a);
  Word result = 0;
  for (int i = 0; i < 4; ++i) {
    const auto digit = static_cast<unsigned>(selector >> 4 * i);
    const Word byte = bytes >> 8 * (digit & 7) & 0xff;
    result |= ((digit & 8) != 0 ? (byte >> 7) * 0xff : byte) << 8 * i;
  }
  return result;
}

void add_permutes(OperationTable& table) {
  struct PermuteMode {
    const char* name;
    std::array<int, 4> selectors;
  };
  static constexpr std::array<PermuteMode, 6> modes{{{"f4e", {0x3210, 0x4321, 0x5432, 0x6543}},
                                                     {"b4e", {0x5670, 0x6701, 0x7012, 0x0123}},
                                                     {"rc8", {0x0000, 0x1111, 0x2222, 0x3333}},
                                                     {"ecl", {0x3210, 0x3211, 0x3222, 0x3333}},
                                                     {"ecr", {0x0000, 0x1110, 0x2210, 0x3210}},
                                                     {"rc16", {0x1010, 0x3232, 0x1010, 0x3232}}}};
  const std::vector<Slot> slots{u32, u32, {u32, Use::selector}};
  table.stem(Feature::bits, "prmt", 4);
  table
      .add("__byte_perm", u32, slots,
           [](Call& x) { return x.require((x.c & 0x8888) == 0) ? permuted(x, x.c) : 0; })
      .calls("__byte_perm")
      .opcode("prmt.b32");
  table.add("prmt.b32", u32, slots, [](Call& x) { return permuted(x, x.c); });
  table.stem(Feature::bits, "prmt.mode", 1);
  for (int mode = 0; const PermuteMode& named : modes) {
    table
        .add(std::string("prmt.b32.") + named.name, u32, slots,
             [](Call& x) { return permuted(x, modes.at(x.op.mode).selectors.at(x.c & 3)); })
        .mode(mode++);
  }
}

void add_fields(OperationTable& table) {
  // The manual restricts a place and a length to 0..255.
  static constexpr auto within = [](Call& x, Exact count) {
    x.require(count <= 255);
    return static_cast<int>(std::min<Exact>(count, x.width()));
  };
  table.stem(Feature::bits, "bfe", 3);
  for (const Type type : {u32, s32, u64, s64}) {
    table.add("bfe." + ptx_name(type), type, {type, bit_count, bit_count}, [](Call& x) {
      return extended(x.a >> within(x, x.b), within(x, x.c), is_signed(x.type()));
    });
  }
  table.stem(Feature::bits, "bfi", 2);
  for (const Type type : {u32, u64}) {
    table.add("bfi." + bits_name(type), type, {type, type, bit_count, bit_count}, [](Call& x) {
      const int place = within(x, x.c);
      const auto field = static_cast<Word>(WideWord{low_bits(within(x, x.d))} << place);
      return (x.b & ~field) | (static_cast<Word>(static_cast<WideWord>(x.a) << place) & field);
    });
  }
  static constexpr auto bounded = [](const Call& x, Exact count) {
    return static_cast<int>(x.op.mode != 0 ? std::min<Exact>(count, 32) : count & 31);
  };
  table.stem(Feature::bits, "mask", 2);
  for (const int clamps : {0, 1}) {
    const std::string kind = clamps != 0 ? ".clamp." : ".wrap.";
    table
        .add("bmsk" + kind + "b32", u32, {bit_count, bit_count},
             [](Call& x) { return Exact{low_bits(bounded(x, x.b)) << bounded(x, x.a)}; })
        .mode(clamps)
        .since(70, 1160);
    for (const Type type : {u32, s32}) {
      table
          .add("szext" + kind + ptx_name(type), type, {type, bit_count},
               [](Call& x) { return extended(x.a, bounded(x, x.b), is_signed(x.type())); })
          .mode(clamps)
          .since(70, 1160);
    }
  }
  table.stem(Feature::bits, "lop3", 2);
  table
      .add("lop3.b32", u32, {u32, u32, u32, {u32, Use::truth_table}},
           [](Call& x) {
             x.require(x.d <= 255);
             Exact result = 0;
             for (int row = 0; row < 8; ++row) {
               const auto literal = [&](Exact value, int bit) {
                 return (row & bit) != 0 ? value : ~value;
               };
               if ((x.d >> row & 1) != 0)
                 result |= literal(x.a, 4) & literal(x.b, 2) & literal(x.c, 1);
             }
             return result;
           })
      .since(50);
}

}  // namespace

void add_bit_operations(OperationTable& table) {
  add_bit_counts(table);
  add_funnels(table);
  add_permutes(table);
  add_fields(table);
}

}  // namespace curepro::kernel
