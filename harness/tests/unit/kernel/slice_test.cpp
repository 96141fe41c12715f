#include "kernel/slice/slice.hpp"

#include "kernel/generate/random.hpp"
#include "kernel/interpret.hpp"
#include "kernel/print.hpp"
#include "kernel/shrink.hpp"
#include "kernel/slice/rounds.hpp"
#include "unit/support.hpp"

namespace curepro::kernel {
namespace {

std::string function_around(const std::string& body) {
  return ".entry k(.param .u64 k_0, .param .u32 k_1, .param .u32 k_2, .param .u32 k_3) {\n"
         ".reg .pred %p<9>; .reg .b16 %h<9>; .reg .b32 %r<99>; .reg .b64 %rd<9>;\n"
         "ld.param.u64 %rd0, [k_0];\n" +
         body + "\nret; }";
}

struct CutFunction {
  explicit CutFunction(const std::string& body) {
    checked = cut_slices(ptx_functions(function_around(body)).at(0), [&](const Slice& slice) {
      if (!is_exercised(slice)) return false;
      slices.push_back(slice);
      codes.push_back(join(ptx_computation(slice.kernel), " "));
      return true;
    });
  }

  std::vector<Slice> slices;
  Strings codes;
  size_t checked = 0;
};

TEST(Slicing, KeepsParametersAndTheWidthOfLoads) {
  const CutFunction cut(R"(ld.global.s8 %r1, [%rd0]; ld.param.u32 %r2, [k_2]; mov.u32 %r3, %ctaid.y;
      mad.lo.u32 %r4, %r1, %r2, %r3; st.global.u8 [%rd0], %r4;)");
  EXPECT_EQ(cut.codes, Strings{"cvt.s32.s8 v1, a; mad.lo.u32 v2, v1, b, c; cvt.u8.u32 v3, v2;"});
  EXPECT_EQ(cut.checked, 1);
  const Slice& slice = cut.slices.at(0);
  EXPECT_EQ(slice.kernel.inputs.at(0).source, Source::load);
  EXPECT_EQ(slice.kernel.inputs.at(1).source, Source::parameter);
  for (int number = 0; number < rounds_of(slice); ++number)
    EXPECT_LT(round_of(slice, number).inputs.at(2).value(0), 65535);
}

TEST(Slicing, CutsALoopWhereItComesRound) {
  const CutFunction cut(R"(mov.u32 %r1, 0; mov.u32 %r2, %tid.x;
      AGAIN: xor.b32 %r1, %r1, %r2; setp.lt.s32 %p1, %r1, 9; @%p1 bra AGAIN;)");
  EXPECT_TRUE(has(cut.codes, "mov.u32 v1, %tid.x; xor.b32 v2, a, v1;"));
  for (const std::string& code : cut.codes) EXPECT_FALSE(contains(code, "bra")) << code;
}

TEST(Slicing, KeepsTheBranchThatBoundsAValue) {
  const CutFunction cut(R"(ld.global.u32 %r1, [%rd0]; setp.ne.u32 %p1, %r1, 12345; @%p1 bra END;
      not.b32 %r2, %r1; st.global.u32 [%rd0], %r2; END:)");
  EXPECT_EQ(cut.codes.at(0), "setp.ne.u32 v1, a, 12345; @v1 bra L1; not.b32 v2, a; L1:");
}

TEST(Slicing, LeavesOutWhatItDoesNotKnowOrNobodyUses) {
  const CutFunction cut(R"(ld.global.b32 %r1, [%rd0]; add.f32 %r2, %r1, 0f3F800000;
      ex2.approx.f32 %r3, %r2; neg.f32 %r4, %r3; abs.f32 %r5, %r3; st.global.b32 [%rd0], %r4;)");
  EXPECT_EQ(cut.codes, (Strings{"neg.f32 v1, a;", "add.rn.f32 v1, a, 0f3F800000;"}));
  EXPECT_EQ(cut.checked, 2);
  EXPECT_EQ(
      CutFunction("ld.global.u32 %r1, [%rd0]; div.u32 %r2, %r1, 0; st.global.u32 [%rd0], %r2;")
          .checked,
      0);
}

TEST(Slicing, HasEveryFourOperationsOfALongChainTogether) {
  std::string body = "ld.global.u32 %r1, [%rd0];";
  for (int i = 0; i < 200; ++i) body += fmt::format("add.s32 %r1, %r1, {};", i);
  const CutFunction cut(body + "st.global.u32 [%rd0], %r1;");
  EXPECT_EQ(cut.checked, 200);
  EXPECT_LE(cut.slices.size(), 5);
  for (int first = 2; first < 199; ++first) {
    EXPECT_TRUE(any_of(cut.slices, [&](const Slice& slice) {
      return has(slice.instructions, first) && has(slice.instructions, first + 3);
    })) << first;
  }
}

TEST(Slicing, LoadsWhatCanBeAnythingBeforeAnOperationWithSpecialValues) {
  const auto is_freed = [](const char* operand) {
    const CutFunction cut(
        fmt::format("ld.global.v2.u32 {{%r1, %r2}}, [%rd0]; {} abs.s32 %r6, %r5;"
                    "cvt.rn.f32.u32 %r7, %r6; st.global.b32 [%rd0], %r7;",
                    operand));
    return any_of(cut.slices, [](const Slice& slice) {
      return slice.kernel.statements.size() == 3 &&
             slice.kernel.inputs.at(0).source == Source::load;
    });
  };
  EXPECT_TRUE(
      is_freed("mad.lo.s32 %r3, %r1, 12345, 7; shr.u32 %r4, %r3, 16; xor.b32 %r5, %r3, %r4;"));
  EXPECT_TRUE(is_freed("ld.param.u32 %r5, [k_1];"));
  EXPECT_FALSE(is_freed("and.b32 %r3, %r1, 255; and.b32 %r4, %r2, 255; sub.s32 %r5, %r3, %r4;"));
}

TEST(Slicing, GivesLikeCodeOneDigest) {
  const auto digest = [](const char* code) {
    return CutFunction(
               fmt::format("ld.global.v2.u32 {{%r1, %r2}}, [%rd0]; {} st.global.u32 [%rd0], %r3;",
                           code))
        .slices.at(0)
        .digest();
  };
  EXPECT_EQ(digest("sub.s32 %r3, %r1, %r2;"), digest("mov.b32 %r4, %r2; sub.s32 %r3, %r4, %r1;"));
  EXPECT_NE(digest("sub.s32 %r3, %r1, %r2;"), digest("sub.s32 %r3, %r1, %r1;"));
  // ptxas 13.0 has a bug with one of these two that it does not have with the other.
  EXPECT_NE(digest("sub.s32 %r3, 0, %r1;"), digest("sub.u32 %r3, 0, %r1;"));
  EXPECT_NE(digest("sub.s32 %r3, %r1, 1;"), digest("sub.s32 %r3, %r1, 2;"));
}

TEST(Slicing, ComparesOnlyThreadsThatHaveATrueResult) {
  const CutFunction cut(R"(ld.global.u32 %r1, [%rd0]; mov.u32 %r2, %tid.x; div.u32 %r3, %r1, %r2;
      st.global.u32 [%rd0], %r3;)");
  const Kernel round = round_of(cut.slices.at(0), 0);
  const RoundTruth truth(round);
  Results got = truth.want;
  ++got[0][0];
  EXPECT_TRUE(truth.mismatches_of(round, got).empty());
  ++got[0][1];
  EXPECT_EQ(truth.mismatches_of(round, got).size(), 1);
  EXPECT_EQ(evaluate(defined_forms_of(round, 1).at(0)).value_or(Results(1))[0][1],
            truth.want[0][1]);
}

/// Blocks that assign three registers, under guards too, and jump ahead in any way. They stand in
/// the text in another order.
std::string random_branchy_body(Random& random) {
  constexpr int count = 4;
  const auto reg = [&] { return fmt::format("%r{}", random.between(1, 3)); };
  const auto guard = [&] { return random.pick(std::array{"@%p1 ", "@!%p1 ", "@%p2 ", "@!%p2 "}); };
  Strings blocks;
  for (int i = 0; i < count; ++i) {
    const Strings regs{reg(), reg(), reg(), reg(), reg()};
    std::string text = fmt::format("B{}: {}", i, random.percent(30) ? guard() : "");
    text += fmt::format("{} {}, {}, {};", random.pick(std::array{"sub.u32", "max.s32", "xor.b32"}),
                        regs[0], regs[1], regs[2]);
    if (random.percent(30)) text += fmt::format("setp.lt.s32 %p2, {}, {};", regs[3], regs[4]);
    if (random.percent(60)) text += guard() + fmt::format("bra B{};", random.between(i + 1, count));
    text += fmt::format("bra B{};\n", random.percent(70) ? i + 1 : count);
    blocks.insert(blocks.begin() + random.below(blocks.size() + 1), text);
  }
  return "ld.param.u32 %r1, [k_1]; ld.param.u32 %r2, [k_2]; ld.param.u32 %r3, [k_3];"
         "setp.gt.u32 %p1, %r1, %r3; setp.gt.s32 %p2, %r2, 0; bra B0;\n" +
         join(blocks, "") + "B4: add.s32 %r4, %r1, %r2; st.global.u32 [%rd0], %r4;";
}

TEST(Slicing, GivesWhatTheFunctionDoesThroughAnyForwardBranches) {
  int compared = 0;
  for (uint64_t seed = 0; seed < 120; ++seed) {
    Random random(seed, 0);
    const std::string body = random_branchy_body(random);
    const CutFunction cut(body);
    const Slice* whole = first_where(cut.slices, [](const Slice& slice) {
      return any_of(slice.kernel.statements,
                    [](auto& one) { return one.op && one.op->name == "add.s32"; });
    });
    ASSERT_NE(whole, nullptr) << body;
    if (any_of(whole->inputs, [](auto& input) { return input.range.name.empty(); })) continue;
    ++compared;
    for (int number = 0; number < 6; ++number) {
      const Kernel round = round_of(*whole, number);
      Kernel call{.threads = 1, .outputs = {u32}};
      for (int i = 0; i < 3; ++i) call.add_input(u32, Source::parameter, {});
      for (size_t i = 0; i < round.inputs.size(); ++i)
        call.inputs.at(whole->inputs[i].range.name.back() - '1').values = round.inputs[i].values;
      ASSERT_TRUE(is_sound(round));
      ASSERT_EQ(evaluate(round), interpret(call, function_around(body))) << body;
    }
  }
  // The others have more shared values than a slice takes.
  EXPECT_GT(compared, 60);
}

}  // namespace
}  // namespace curepro::kernel
