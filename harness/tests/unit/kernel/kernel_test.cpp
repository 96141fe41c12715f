#include <cmath>

#include "kernel/diagnose.hpp"
#include "kernel/generate/generator.hpp"
#include "kernel/interpret.hpp"
#include "kernel/print.hpp"
#include "kernel/ptx_loops.hpp"
#include "kernel/real.hpp"
#include "kernel/shrink.hpp"
#include "unit/support.hpp"
#include "util/hash.hpp"

namespace curepro::kernel {
namespace {

/// The operation's result in one thread; nothing if that is undefined.
std::optional<Word> result_of(const char* name, const std::vector<Word>& operands) {
  const Operation& op = operation_named(name);
  Kernel kernel{.threads = 1};
  Statement statement{Action::assign, kernel.add_variable(op.result), &op};
  for (size_t i = 0; i < operands.size(); ++i)
    statement.operands.at(i) = Operand::fixed(operands[i]);
  const std::optional<Lanes> lanes = Evaluator(kernel).value_of(statement);
  return lanes ? std::optional((*lanes)[0]) : std::nullopt;
}

TEST(OperationTable, NamesEachRowOnceAndSpellsIt) {
  for (const Operation& op : operations()) {
    EXPECT_EQ(find_operation(op.name), &op) << op.name;
    EXPECT_FALSE(op.cpp.empty() && op.ptx.empty()) << op.name;
  }
}

// No host compiler has these. The values follow from the PTX manual's definitions.
TEST(OperationTable, MeansWhatTheManualSays) {
  EXPECT_EQ(result_of("shr.s32", {0x80000000, 200}), 0xffffffff);
  EXPECT_EQ(result_of("mul.hi.u64", {~Word{0}, ~Word{0}}), ~Word{1});
  EXPECT_EQ(result_of("mul24.lo.s32", {0x12ffffff, 3}), 0xfffffffd);
  EXPECT_EQ(result_of("prmt.b32", {0x11228344, 0x55667788, 0x7490}), 0x5588ff44);
  EXPECT_EQ(result_of("bfe.s32", {0x00000f00, 8, 4}), 0xffffffff);
  EXPECT_EQ(result_of("bfi.b32", {0xff, 0, 28, 8}), 0xf0000000);
  EXPECT_EQ(result_of("lop3.b32", {0xf0, 0xcc, 0xaa, 0x96}), 0x96);
  EXPECT_EQ(result_of("sub.cc+subc.u32", {0, 1, 5, 2}), 2);
  EXPECT_EQ(result_of("__vaddss2", {0x7fff8000, 0x0001ffff}), 0x7fff8000);
  EXPECT_EQ(result_of("cvt.rni.s8.f32", {bits_of(-2.5, f32)}), 0xfe);
  EXPECT_EQ(result_of("cvt.rzi.u32.f64", {bits_of(-7, f64)}), 0);
  EXPECT_EQ(result_of("add.rm.f32", {bits_of(1, f32), bits_of(-1, f32)}), 0x80000000);
  EXPECT_EQ(result_of("cvt.rz.f16.f32", {bits_of(1e9, f32)}), 0x7bff);
  EXPECT_EQ(result_of("cvt.rn.f16.f32", {bits_of(65520, f32)}), 0x7c00);
}

TEST(OperationTable, LeavesOpenWhatIsOpen) {
  EXPECT_FALSE(result_of("add.s32.checked", {0x7fffffff, 1}));
  EXPECT_FALSE(result_of("shl.b32.checked", {1, 32}));
  EXPECT_FALSE(result_of("div.s32", {0x80000000, 0xffffffff}));
  EXPECT_FALSE(result_of("rem.u16", {1, 0}));
  EXPECT_FALSE(result_of("bfe.u32", {1, 256, 1}));
  EXPECT_FALSE(result_of("min.f32", {0, 0x80000000}));
  EXPECT_FALSE(result_of("bits.f32", {bits_of(NAN, f32)}));
  EXPECT_FALSE(result_of("cvt.rzi.s32.f32.checked", {bits_of(3e9, f32)}));
}

TEST(OperationTable, RoundsOnceWhereADoubleWouldRoundTwice) {
  // 2^60 + 2^36 + 1 is just above the middle of two floats, and a double drops the 1.
  EXPECT_EQ(result_of("cvt.rn.f32.u64", {(Word{1} << 60) + (Word{1} << 36) + 1}),
            bits_of(0x1.000002p60, f32));
  for (Word bits = 0; bits < 0x7c00; bits += 7) EXPECT_EQ(bits_of(real_of(bits, f16), f16), bits);
}

std::string text_of(const Kernel& kernel) {
  return kernel.language == Language::ptx ? ptx_file({kernel}, "8.0", "sm_90") : cpp_file({kernel});
}

TEST(Generator, MakesSoundKernelsWithEveryFeature) {
  const Generator generator(5, {}, 90);
  Features seen;
  for (uint64_t number = 0; number < 4000; number += 10) {
    const Kernel kernel = generator.make(number + number / 10 % 10);
    ASSERT_EQ(broken_rule(kernel), "") << text_of(kernel);
    ASSERT_TRUE(evaluate(kernel)) << text_of(kernel);
    if (kernel.language == Language::ptx) {
      ASSERT_TRUE(entries_that_may_loop(text_of(kernel)).empty());
    }
    for (const Feature feature : features_of(kernel)) add_once(seen, feature);
  }
  EXPECT_EQ(seen.size(), Names<Feature>::all.size());
}

TEST(Generator, KeepsToItsFeaturesAndArchitecture) {
  const Generator generator(1, {Feature::simd, Feature::ptx}, 75);
  for (uint64_t number = 0; number < 30; ++number) {
    const Kernel kernel = generator.make(number);
    EXPECT_TRUE(has(features_of(kernel), Feature::simd));
    for (const Feature other : {Feature::cpp, Feature::floats, Feature::branches, Feature::warp})
      EXPECT_FALSE(has(features_of(kernel), other)) << name_of(other);
    EXPECT_TRUE(all_of(kernel.statements, [](auto& one) { return !one.op || one.op->arch <= 75; }));
  }
  EXPECT_EQ(error_of([] {
              Generator(1, {Feature::structs, Feature::ptx}, 90);
            }),
            "only C++ kernels have structs");
}

TEST(Generator, HasKernelsForEveryArchitecture) {
  for (const int arch : {35, 50, 53, 70, 75, 80, 89}) {
    const Generator halves(1, {Feature::halves}, arch);
    for (uint64_t number = 0; number < 20; number += 2) EXPECT_TRUE(is_sound(halves.make(number)));
    const Generator singles(1, {Feature::integers, Feature::ptx}, arch,
                            Generator::Mode::each_operation);
    for (uint64_t number = 0; number < 11; ++number) EXPECT_TRUE(is_sound(singles.make(number)));
  }
}

TEST(Interpreting, GivesWhatPtxMeansOrNothing) {
  Kernel kernel{.threads = 2, .outputs = {s32}};
  kernel.add_input(s16, Source::load, {0xfffe, 5});
  kernel.add_input(u32, Source::parameter, {10});
  const std::string ptx = R"(.visible .entry k0(.param .u64 k0_param_0, .param .u32 k0_param_1) {
    .reg .b32 %r<9>; .reg .b64 %rd<5>; .reg .pred %p1;
    ld.param.u64 %rd1, [k0_param_0]; ld.param.u32 %r1, [k0_param_1]; // a comment; with {
    cvta.to.global.u64 %rd2, %rd1; mov.u32 %r2, %tid.x; mul.wide.u32 %rd3, %r2, 8;
    add.s64 %rd4, %rd2, %rd3; ld.global.s16 %r3, [%rd4];
    setp.gt.s32 %p1, %r3, -1; @%p1 bra $L__BB0_2;
    mul.lo.u32 %r3, %r3, %r1;
  $L__BB0_2:
    st.global.u32 [%rd4+4], %r3; ret; })";
  EXPECT_EQ(interpret(kernel, ptx), (Results{{0xffffffec, 5}}));
  EXPECT_FALSE(interpret(kernel, replace_all(ptx, "mul.lo", "mul.other")));
  EXPECT_FALSE(interpret(kernel, replace_all(ptx, "+4]", "+40]")));
  EXPECT_FALSE(interpret(kernel, replace_all(ptx, "%r3, %r1", "%r3, %r8")));
}

// The tests are built by two compilers, which order a call's arguments differently. A change of the
// generator changes this digest, and the seeds of test_hunt.py with it.
TEST(Generator, GivesTheSameKernelsEverywhere) {
  const Generator generator(1, {}, 90);
  Hasher hasher;
  for (uint64_t number = 0; number < 1500; number += 10) {
    const Kernel kernel = generator.make(number);
    hasher.field(text_of(kernel));
    for (const Input& input : kernel.inputs)
      hasher.field(std::to_string(input.value(most_threads - 1)));
  }
  EXPECT_EQ(hasher.finish().substr(0, 16), "1388e7a29ab0400d");
}

/// `if (a < 5) { ... }` around the statements, and a store of `a`.
Kernel with_branch_around(const std::vector<Statement>& inside,
                          const std::vector<Statement>& after = {}) {
  Kernel kernel{.outputs = {u32}, .arrays = {{u32, most_threads, true}}};
  const Operand a{kernel.add_input(u32, Source::load, {})};
  kernel.variables = {u32, pred, u32};
  kernel.statements = {{Action::assign, 1, &operation_named("setp.lt.u32"), {a, Operand::fixed(5)}},
                       {Action::open_if, -1, nullptr, {Operand{1}}}};
  append(kernel.statements, inside);
  kernel.statements.push_back({Action::close_if});
  append(kernel.statements, after);
  kernel.statements.push_back({Action::store, 0, nullptr, {a}});
  return kernel;
}

TEST(KernelRules, RefuseWhatMightNotEnd) {
  const Statement vote{Action::assign, 2, &operation_named("vote.sync.ballot.b32"), {Operand{1}}};
  const std::string refusal = "not every thread reaches a barrier or a warp operation";
  EXPECT_EQ(broken_rule(with_branch_around({}, {vote, {Action::barrier}})), "");
  EXPECT_EQ(broken_rule(with_branch_around({vote})), refusal);
  EXPECT_EQ(broken_rule(with_branch_around({{Action::barrier}})), refusal);
  EXPECT_EQ(broken_rule(with_branch_around({{Action::leave}}, {vote})), refusal);
  Kernel odd = with_branch_around({}, {vote});
  odd.threads = 33;
  EXPECT_EQ(broken_rule(odd), "a warp is not full");
  odd = with_branch_around({});
  odd.arrays[0].length = 6;
  EXPECT_EQ(broken_rule(odd), "no mask keeps an index inside an array");
}

TEST(Evaluator, RefusesRacesAndUnwrittenMemory) {
  const Statement index{Action::assign, 2, &operation_named("tid.x")};
  const Statement own{.action = Action::put, .operands = {Operand{2}, Operand{0}}, .array = 0};
  const Statement same{
      .action = Action::put, .operands = {Operand::fixed(3), Operand{2}}, .array = 0};
  const Statement read{
      .action = Action::get, .target = 2, .operands = {Operand::fixed(1)}, .array = 0};
  EXPECT_TRUE(is_sound(with_branch_around({}, {index, own, {Action::barrier}, read})));
  EXPECT_FALSE(is_sound(with_branch_around({}, {index, own, read})));
  EXPECT_FALSE(is_sound(with_branch_around({}, {index, same})));
  EXPECT_FALSE(is_sound(with_branch_around({}, {index, read})));
}

TEST(PtxLoops, AreCyclesAndNotJustJumpsBack) {
  const std::string ptx = R"(
.extern .func (.param .b32 r) elsewhere(.param .b32 a);
.func spin() { $L__BB0_1: @%p1 bra $L__BB0_1; ret; }
.func (.param .b32 r) fine(.param .b32 a) { ret; }
.func again() { call.uni again, (); ret; }
.visible .entry back() { bra.uni B; A: ret; // bra A;
  B: ld.shared::cta.u32 %r1, [x]; bra.uni A; }
.visible .entry falls() { A: add.s32 %r1, %r1, 1; B:@!%p1 bra A; ret; }
.visible .entry guarded() { A: @%p1 ret; bra A; }
.visible .entry calls_fine() { { call.uni (retval0), fine, (param0); } ret; }
.visible .entry calls_spin() { call.uni spin, (); ret; }
.visible .entry recurses() { call.uni again, (); ret; }
.visible .entry unknown() { call.uni (retval0), elsewhere, (param0); ret; }
.visible .entry table() { brx.idx %r1, targets; }
)";
  EXPECT_EQ(entries_that_may_loop(ptx), (std::set<std::string>{"falls", "guarded", "calls_spin",
                                                               "recurses", "unknown", "table"}));
  EXPECT_THROW(entries_that_may_loop(ptx + ".func fine() {}"), Error);
}

TEST(Tidying, KeepsWhatAnOutputGets) {
  const Generator generator(9, {Feature::ptx}, 90);
  for (uint64_t number = 0; number < 400; number += 10) {
    const Kernel kernel = generator.make(number);
    const Results whole = evaluate(kernel).value_or(Results{});
    const size_t output = number / 10 % whole.size();
    EXPECT_EQ(evaluate(slice_for(kernel, output)), Results{whole[output]}) << text_of(kernel);
    for (const Kernel& same : equivalents_of(kernel)) EXPECT_EQ(evaluate(same), whole);
  }
}

}  // namespace
}  // namespace curepro::kernel
