#include "kernel/ptx_reader.hpp"

#include <sstream>

#include "kernel/ptx_opcodes.hpp"
#include "kernel/real.hpp"
#include "unit/support.hpp"

namespace curepro::kernel {
namespace {

TEST(PtxReader, TellsScopesApart) {
  const std::vector<PtxFunction> functions = ptx_functions(R"(
.global .b8 table[2] = {1, 2};
.extern .func (.param .b32 r) other(.param .b32 a);
.visible .entry k(.param .align 8 .b8 k_param_0[16]) .maxntid 128, 1, 1 {
  .reg .b64 %rd<3>; .reg .f16x2 t; /* } */
  { .reg .pred t; @!t bra END; mov.b64 {%rd1, _}, %rd3; END: }
  { ld.shared::cta.b32 t, [%rd1+-4]; END: bra END; }
})");
  ASSERT_EQ(functions.size(), 1);
  EXPECT_EQ(functions[0].kernel_parameters, std::set<std::string>{"k_param_0"});
  EXPECT_EQ(functions[0].register_widths, (std::vector{1, 64, 32}));
  const std::vector<PtxInstruction>& code = functions[0].instructions;
  ASSERT_EQ(code.size(), 4);
  EXPECT_TRUE(code[0].guard.negated);
  EXPECT_EQ(std::pair(code[0].target, code[3].target), std::pair(2, 3));
  EXPECT_EQ(code[1].operands[0].shape, PtxShape::vector);
  EXPECT_EQ(code[1].operands[1].terms[0].reg, -1);
  EXPECT_EQ(code[2].opcode, "ld.shared::cta.b32");
  EXPECT_EQ(code[2].operands[1].terms[1].literal(u32), 0xfffffffc);
  EXPECT_EQ(code[2].line, 7);
}

TEST(PtxReader, TakesWhatPeopleAndPreprocessorsWrite) {
  std::istringstream in(R"(.func (.reg .b32 r) f(.reg .b16 a) {
# 4 "a.cu"
  cvt.u32 .u16 r, a; }
.file 1 "\303\251 d/k.cu", 0, 0)");
  PtxReader reader(in);
  const PtxFunction function = reader.next().value_or(PtxFunction{});
  EXPECT_EQ(function.register_widths, (std::vector{32, 16}));
  EXPECT_EQ(function.instructions.at(0).opcode, "cvt.u32.u16");
  EXPECT_FALSE(reader.next());
  EXPECT_EQ(reader.source_files().at(1), "\u00e9 d/k.cu");
}

TEST(PtxReader, ReadsEveryKindOfNumber) {
  const auto bits = [](const char* text, Type type) { return PtxTerm{-1, text}.literal(type); };
  EXPECT_EQ(bits("0x1FU", u32), 31);
  EXPECT_EQ(bits("017", u32), 15);
  EXPECT_EQ(bits("0b101", u16), 5);
  EXPECT_EQ(bits("-1", pred), 1);
  EXPECT_EQ(bits("0f3F800000", u32), 0x3f800000);
  EXPECT_EQ(bits("0d3FF8000000000000", f32), bits_of(1.5, f32));
  EXPECT_EQ(bits("-0.25", f64), bits_of(-0.25, f64));
  for (const char* other : {"name", "1.5", "0f1FFFFFFFF", "99999999999999999999"})
    EXPECT_EQ(bits(other, u32), std::nullopt) << other;
}

TEST(PtxReader, RefusesDamageAndWhatIsPastALimit) {
  const auto refusal = [](const std::string& body) {
    return error_of([&] { ptx_functions(".entry k() {\n" + body); });
  };
  EXPECT_EQ(refusal("add.s32 a, b"), "line 2 of its PTX: it is cut short");
  EXPECT_EQ(refusal("\nbra nowhere; }"), "line 3 of its PTX: there is no label nowhere");
  EXPECT_TRUE(mentions_text(refusal("ret }"), "has no end"));
  EXPECT_TRUE(mentions_text(refusal(std::string(1, '\0')), "the byte 0x00"));
  EXPECT_TRUE(mentions_text(refusal(std::string(deepest_ptx_scope, '{')), "limit of 64"));
  EXPECT_TRUE(mentions_text(refusal("mov " + std::string(5000, ',')), "limit of 4096"));
  EXPECT_TRUE(mentions_text(refusal(std::string(longest_ptx_word + 1, 'a')), "limit of 1 MiB"));
}

TEST(PtxOpcodes, FindTheRowOfAnySpelling) {
  for (const auto& [spelled, row] :
       std::map<std::string, std::string>{{"add.u32", "add.u32"},
                                          {"setp.eq.s32", "setp.eq.s32"},
                                          {"add.s16x2", "add.s16x2"},
                                          {"mul.hi.u32", "mul.hi.u32"},
                                          {"min.s32.relu", "min.relu.s32"},
                                          {"setp.hs.u64", "setp.ge.u64"},
                                          {"set.lt.s32.u32", "set.lt.u32.u32"},
                                          {"mul.ftz.f32", "mul.rn.ftz.f32"},
                                          {"cvt.rzi.ftz.s32.f32", "cvt.rzi.ftz.s32.f32"},
                                          {"rem.s32", "rem.s32.truncating"},
                                          {"mad.f32", ""},
                                          {"div.full.f32", ""},
                                          {"ex2.approx.f32", ""},
                                          {"add.sat.u32", ""}}) {
    const Operation* op = Opcode(spelled).operation();
    EXPECT_EQ(op == nullptr ? "" : op->name, row) << spelled;
  }
}

}  // namespace
}  // namespace curepro::kernel
