// Operations on the bytes and the halves of a word, and the others that come with them.
#include "kernel/table.hpp"

namespace curepro::kernel {
namespace {

enum class LaneRule {
  add,
  sub,
  absdiff,
  min,
  max,
  average,
  halve,
  abs,
  neg,
  least_of_3,
  most_of_3,
  add_then_min,
  add_then_max,
  test,
  mask
};

/// What an operation does in each lane. It is kept in the operation's mode.
struct LaneWork {
  LaneRule rule = LaneRule::add;
  Type lane = u8;
  bool saturates = false;
  bool sums = false;       ///< the lanes are added to the third operand
  bool rectifies = false;  ///< a negative result becomes zero
  int comparison = 0;

  int mode() const {
    return static_cast<int>(rule) | static_cast<int>(lane) << 4 | comparison << 8 |
           (saturates ? 0x1000 : 0) | (sums ? 0x2000 : 0) | (rectifies ? 0x4000 : 0);
  }
  static LaneWork of(int mode) {
    return {static_cast<LaneRule>(mode & 15),
            static_cast<Type>(mode >> 4 & 15),
            (mode & 0x1000) != 0,
            (mode & 0x2000) != 0,
            (mode & 0x4000) != 0,
            mode >> 8 & 15};
  }
};

Exact in_one_lane(Call& call, const LaneWork& work, Exact a, Exact b, Exact c) {
  const auto fitting = [&](Exact sum) {
    call.require(sum == number_of(static_cast<Word>(sum), work.lane));
    return sum;
  };
  switch (work.rule) {
    case LaneRule::add:
      return a + b;
    case LaneRule::sub:
      return a - b;
    case LaneRule::absdiff:
      return absolute(a - b);
    case LaneRule::min:
      return std::min(a, b);
    case LaneRule::max:
      return std::max(a, b);
    case LaneRule::average:
      return (a + b + (a + b >= 0 ? 1 : 0)) >> 1;
    case LaneRule::halve:
      return (a + b) >> 1;
    case LaneRule::abs:
      return absolute(a);
    case LaneRule::neg:
      return -a;
    case LaneRule::least_of_3:
      return std::min({a, b, c});
    case LaneRule::most_of_3:
      return std::max({a, b, c});
    case LaneRule::add_then_min:
      return std::min(fitting(a + b), c);
    case LaneRule::add_then_max:
      return std::max(fitting(a + b), c);
    case LaneRule::test:
      return Exact{compares(work.comparison, a, b)};
    case LaneRule::mask:
      return -Exact{compares(work.comparison, a, b)};
  }
  return 0;
}

Exact in_each_lane(Call& call) {
  const LaneWork work = LaneWork::of(call.op.mode);
  const int width = width_of(work.lane);
  const bool sign = is_signed(work.lane);
  Exact result = work.sums ? call.c : 0;
  for (int place = 0; place < 32; place += width) {
    const auto part = [&](Exact word) { return extended(word >> place, width, sign); };
    Exact value = in_one_lane(call, work, part(call.a), part(call.b), part(call.c));
    if (work.saturates) value = saturated(value, width, sign);
    if (work.rectifies) value = std::max<Exact>(value, 0);
    result += work.sums ? value : (value & low_bits(width)) << place;
  }
  return result;
}

OperationTable& add_lanewise(OperationTable& table, const std::string& name, size_t operands,
                             const LaneWork& work, Use use = Use::value) {
  const Type word = work.lane == s32 ? s32 : u32;
  return table.add(name, word, std::vector<Slot>(operands, {word, use}), in_each_lane)
      .mode(work.mode());
}

void add_simd_intrinsics(OperationTable& table, const std::string& stem,
                         std::initializer_list<std::pair<const char*, LaneWork>> rows) {
  table.stem(Feature::simd, stem, 2);
  for (auto [name, work] : rows) {
    for (const int count : {2, 4}) {
      work.lane = integer_type(32 / count, is_signed(work.lane));
      const bool is_unary = work.rule == LaneRule::abs || work.rule == LaneRule::neg;
      const std::string function = fmt::format("__v{}{}", name, count);
      add_lanewise(table, function, is_unary ? 1 : 2, work).calls(function).only_cpp();
    }
  }
}

void add_all_simd_intrinsics(OperationTable& table) {
  using enum LaneRule;
  add_simd_intrinsics(table, "simd.add",
                      {{"add", {add, u8}},
                       {"sub", {sub, u8}},
                       {"neg", {neg, s8}},
                       {"addss", {add, s8, true}},
                       {"addus", {add, u8, true}},
                       {"subss", {sub, s8, true}},
                       {"subus", {sub, u8, true}},
                       {"negss", {neg, s8, true}}});
  add_simd_intrinsics(table, "simd.abs",
                      {{"abs", {abs, s8}},
                       {"absss", {abs, s8, true}},
                       {"absdiffs", {absdiff, s8}},
                       {"absdiffu", {absdiff, u8}},
                       {"sads", {absdiff, s8, false, true}},
                       {"sadu", {absdiff, u8, false, true}},
                       {"avgs", {average, s8}},
                       {"avgu", {average, u8}},
                       {"haddu", {halve, u8}}});
  add_simd_intrinsics(
      table, "simd.min-max",
      {{"mins", {min, s8}}, {"minu", {min, u8}}, {"maxs", {max, s8}}, {"maxu", {max, u8}}});
  for (int comparison = 0; const auto& [name, sign] : comparisons) {
    for (const Type lane : {u8, s8}) {
      if (comparison < 2 && lane == s8) continue;
      const std::string kind = name + (comparison < 2 ? "" : ptx_name(lane).substr(0, 1));
      add_simd_intrinsics(
          table, "simd.compare",
          {{("cmp" + kind).c_str(), {.rule = mask, .lane = lane, .comparison = comparison}},
           {("set" + kind).c_str(), {.rule = test, .lane = lane, .comparison = comparison}}});
    }
    ++comparison;
  }
}

/// Hopper's instructions for dynamic programming.
void add_dpx(OperationTable& table) {
  using enum LaneRule;
  table.stem(Feature::simd, "simd.add", 2);
  for (const Type lane : {s16, u16}) {
    add_lanewise(table, "add." + ptx_name(lane) + "x2", 2, {add, lane}, Use::variable)
        .calls("__vadd2")
        .since(90, 1200);
  }
  table.stem(Feature::simd, "simd.min-max", 2);
  for (const auto& [name, rule] : {std::pair{"min", min}, {"max", max}}) {
    for (const Type lane : {s16, u16}) {
      add_lanewise(table, fmt::format("{}.{}x2", name, ptx_name(lane)), 2, {rule, lane},
                   Use::variable)
          .calls(fmt::format("__v{}{}2", name, ptx_name(lane)[0]))
          .since(90, 1200);
    }
    add_lanewise(table, fmt::format("{}.relu.s16x2", name), 2,
                 {.rule = rule, .lane = s16, .rectifies = true}, Use::variable)
        .calls(fmt::format("__vi{}_s16x2_relu", name))
        .since(90, 1200);
  }
  table.stem(Feature::simd, "dpx", 2);
  for (const auto& [name, rule] : {std::pair{"min3", least_of_3},
                                   {"max3", most_of_3},
                                   {"addmin", add_then_min},
                                   {"addmax", add_then_max}}) {
    for (const Type lane : {s32, u32, s16, u16}) {
      for (const bool relu : {false, true}) {
        if (relu && !is_signed(lane)) continue;
        const std::string function =
            fmt::format("__vi{}_{}{}{}", name, ptx_name(lane), width_of(lane) == 16 ? "x2" : "",
                        relu ? "_relu" : "");
        add_lanewise(table, function, 3, {.rule = rule, .lane = lane, .rectifies = relu})
            .calls(function)
            .only_cpp()
            .since(50, 1200);
      }
    }
  }
}

constexpr std::array<std::pair<const char*, LaneRule>, 5> video_rules{
    {{"vadd", LaneRule::add},
     {"vsub", LaneRule::sub},
     {"vabsdiff", LaneRule::absdiff},
     {"vmin", LaneRule::min},
     {"vmax", LaneRule::max}}};

void add_simd_video(OperationTable& table) {
  table.stem(Feature::simd, "video.simd", 1);
  for (const Type lane : {u8, s8, u16, s16}) {
    const char* word = is_signed(lane) ? "s32" : "u32";
    const int count = 32 / width_of(lane);
    for (const auto& [name, rule] : video_rules) {
      const std::string opcode = fmt::format("{0}{1}.{2}.{2}.{2}", name, count, word);
      add_lanewise(table, opcode, 3, {rule, lane}, Use::variable);
      add_lanewise(table, opcode + ".sat", 3, {rule, lane, true}, Use::variable);
      add_lanewise(table, opcode + ".add", 3, {rule, lane, false, true}, Use::variable);
    }
    for (int comparison = 0; const auto& [name, sign] : comparisons) {
      add_lanewise(table, fmt::format("vset{0}.{1}.{1}.{2}", count, word, name), 3,
                   {.rule = LaneRule::test, .lane = lane, .comparison = comparison++},
                   Use::variable);
    }
  }
}

/// The same rules on one byte, half or word of each operand.
void add_scalar_video(OperationTable& table) {
  struct Part {
    const char* name;
    int place;
    int width;
  };
  static constexpr std::array<std::array<Part, 2>, 3> parts{{{{{"", 0, 32}, {"", 0, 32}}},
                                                             {{{".b1", 8, 8}, {".h1", 16, 16}}},
                                                             {{{".h0", 0, 16}, {".b3", 24, 8}}}}};
  const Meaning meaning = [](Call& x) {
    const LaneWork work = LaneWork::of(x.op.mode);
    const auto& [first, second] = parts.at(work.comparison);
    const bool sign = is_signed(work.lane);
    const Exact value = in_one_lane(x, work, extended(x.a >> first.place, first.width, sign),
                                    extended(x.b >> second.place, second.width, sign), 0);
    // Against the manual, an unsigned sum of whole words wraps, with every ptxas at every level.
    if (work.saturates && !sign) x.require(value <= low_bits(32));
    return work.saturates ? saturated(value, 32, sign) : value;
  };
  table.stem(Feature::simd, "video", 1);
  for (const Type type : {u32, s32}) {
    for (const auto& [name, rule] : video_rules) {
      for (int choice = 0; choice < 2 * static_cast<int>(parts.size()); ++choice) {
        const auto& [first, second] = parts.at(choice / 2);
        const LaneWork work{
            .rule = rule, .lane = type, .saturates = choice % 2 == 1, .comparison = choice / 2};
        const std::string opcode =
            fmt::format("{0}.{1}.{1}.{1}{2}", name, ptx_name(type), work.saturates ? ".sat" : "");
        table
            .add(opcode + first.name + second.name, type,
                 std::vector<Slot>(2, {type, Use::variable}), meaning)
            .mode(work.mode())
            .ptx(fmt::format("{} $r, $0{}, $1{}", opcode, first.name, second.name));
      }
    }
  }
}

void add_dot_products(OperationTable& table) {
  // The mode is the first byte of the second operand that counts, or -1 for all four.
  const Meaning dot = [](Call& x) {
    const int width = x.op.mode < 0 ? 8 : 16;
    Exact sum = x.c;
    for (int i = 0; i < 32 / width; ++i) {
      sum += extended(x.a >> i * width, width, is_signed(x.type())) *
             extended(x.b >> (std::max(x.op.mode, 0) + i) * 8, 8, is_signed(x.op.slots[1].type));
    }
    return sum;
  };
  table.stem(Feature::simd, "dot", 2);
  for (const auto& [name, function, mode] : {std::tuple{"dp4a", "__dp4a", -1},
                                             {"dp2a.lo", "__dp2a_lo", 0},
                                             {"dp2a.hi", "__dp2a_hi", 2}}) {
    for (const Type first : {u32, s32}) {
      for (const Type second : {u32, s32}) {
        const Type sum = first == u32 && second == u32 ? u32 : s32;
        table
            .add(fmt::format("{}.{}.{}", name, ptx_name(first), ptx_name(second)), sum,
                 {first, second, sum}, dot)
            .mode(mode)
            .calls(first == second ? function : "")
            .since(61);
      }
    }
  }
}

}  // namespace

void add_simd_operations(OperationTable& table) {
  add_all_simd_intrinsics(table);
  add_dpx(table);
  add_dot_products(table);
  add_simd_video(table);
  add_scalar_video(table);
}

}  // namespace curepro::kernel
