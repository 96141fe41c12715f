#include "judge/known_cases.hpp"

#include <csignal>

#include "compiler/messages.hpp"
#include "unit/support.hpp"
#include "util/os/scratch.hpp"
#include "workflow/project/build_side.hpp"

namespace curepro {
namespace {

const Subjects& catalogue() {
  static const Subjects rows = select_cases({CUREPRO_SOURCE_DIR "/cases"}).subjects;
  return rows;
}

Explanation explained(const std::string& log, const std::string& toolkit,
                      const fs::path& folder = "/no/such") {
  std::vector<Version> toolkits;
  if (!toolkit.empty()) toolkits.push_back(parse_version(toolkit));
  return explain(catalogue(), read_build_log(log, {folder}), toolkits);
}

Strings seen_in(const std::string& log, const std::string& toolkit,
                const fs::path& folder = "/no/such") {
  return explained(log, toolkit, folder).names(Sureness::seen);
}

BuildSide side_that_prints(const char* nvcc, const std::string& output) {
  BuildSide side{.state = output.empty() ? BuildState::builds : BuildState::fails,
                 .errors = diagnostics_in(output, Severity::error)};
  side.build.setup.version = cuda(nvcc);
  side.build.step = exited(Phase::compile, output.empty() ? 0 : 1, output);
  side.build.flags_known = false;
  return side;
}

const std::string ptxas_dies =
    "nvcc error   : 'ptxas' died due to signal 11 (Invalid memory reference)\n";

}  // namespace

TEST(KnownCases, AreTheSameInEachCompilersWordsAndThroughEachCommand) {
  const std::vector<std::pair<std::string, Strings>> wordings{
      {"ctx-create-fourth-argument",
       {"a.cpp(18,5): error C2660: 'cuCtxCreate_v4': function does not take 3 arguments",
        "a.cpp:3:9: error: no matching function for call to 'cuCtxCreate_v4'",
        "a.cpp:9:3: error: cannot convert ‘CUctx_flags_enum’ to ‘CUctxCreateParams*’"}},
      {"cccl-include-folder-moved",
       {"a.cpp(3,9): error C1083: Cannot open include file: 'thrust/sort.h': No such file"}},
      {"nvtx-v2-header-removed",
       {"a.cu(1): catastrophic error: cannot open source file \"nvToolsExt.h\""}},
      {"cufft-error-codes-removed",
       {"a.cpp(2): error C2065: 'CUFFT_PARSE_ERROR': undeclared identifier"}},
      {"multi-device-launch-removed", {"a.cpp:2:3: error: unknown type name 'cudaLaunchParams'"}},
      {"cub-max-sum-removed", {"a.cpp(2): error C2039: 'Max': is not a member of 'cub'"}},
      {"old-architectures-removed", {"nvcc fatal: unsupported gpu architecture 'compute_52'"}},
      {"graph-edge-data-argument",
       {"k.cu(9): error: argument of type \"cudaGraphNodeParams *\" is incompatible with parameter "
        "of type \"size_t\" (aka \"unsigned long\")\nk.cu(9): error: too few arguments in function "
        "call"}},
      {"managed-memory-location-argument",
       {"k.cu(9): error: no suitable constructor exists to convert from \"int\" to "
        "\"cudaMemLocation\"\n"
        "k.cu(9): error: argument of type \"cudaStream_t\" (aka \"CUstream_st *\") is incompatible "
        "with parameter of type \"unsigned int\""}},
      {"kernel-template-cross-tu-link",
       {"tmpxft_01-6_d.cudafe1.cpp:(.text+0xa4): undefined reference to `void "
        "shade<true>(float*)'\n"
        "ld: e.so: hidden symbol `_Z5shadeILb1EEvPf' isn't defined\nld: final link failed: bad "
        "value"}}};
  for (const auto& [name, logs] : wordings) {
    for (const std::string& log : logs) {
      const Explanation found = explained(log, "13.0");
      EXPECT_EQ(found.names(Sureness::seen), Strings{name}) << log;
      EXPECT_FALSE(found.unexplained) << log;
      const std::vector<FailureGroup> groups = group_by_cause({outcome_of(
          "", side_that_prints("12.8.93", ""), side_that_prints("13.0.88", log), catalogue())});
      ASSERT_EQ(groups.size(), 1U) << log;
      EXPECT_EQ(groups[0].cases, Strings{name}) << log;
    }
  }
}

TEST(KnownCases, IncludePyTorchsHeader) {
  EXPECT_EQ(seen_in("/t/ATen/core/boxing/impl/boxing.h:42:103: error: expected primary-expression "
                    "before ‘>’ token",
                    "12.4"),
            Strings{"remove-reference-builtin-leaks"});
}

TEST(KnownCases, AreNotSeenInAnOrdinaryMistakeWithTheSameMessage) {
  for (
      const auto& [toolkit, log] : std::vector<std::pair<std::string, std::string>>{
          {"12.4.131",
           "a.cu:3:48: error: expected primary-expression before '>' token\n"
           "    3 | using R = decltype(std::declval<T>().get<int>());"},
          {"12.2.140",
           "a.cpp:2:3: error: invalid use of template-name 'std::vector' without an argument list\n"
           "    2 |   std::vector items{1, 2};"},
          {"12.8.93",
           "a.cu(4): error: more than one operator \"=\" matches these operands:\n"
           "  function \"__nv_bfloat16::operator=(float)\"\n"
           "  operand types are: __nv_bfloat16 = long"},
          {"13.0.88",
           "main.cpp:(.text+0x9): undefined reference to `helper(int)'\n"
           "/usr/bin/ld: a.out: hidden symbol `_Z6helperi' isn't defined"},
          {"13.0.88", "main.cpp:(.text+0x9): undefined reference to `void helper<int>(int)'"},
          {"13.0.88",
           "a.cpp:2:3: error: 'x' is private\n    2 |   if (error == CUFFT_PARSE_ERROR) p.x++;"}}) {
    const Explanation found = explained(log, toolkit);
    EXPECT_EQ(found.names(Sureness::seen), Strings{}) << log;
    EXPECT_TRUE(found.unexplained) << log;
  }
}

TEST(KnownCases, LeaveAnErrorThatNoneExplains) {
  const Explanation found = explained(
      "a.cu(1): error: class \"cudaDeviceProp\" has no member \"clockRate\"\n"
      "b.cu(7): error: too odd\nb.cu(7): error: expected a \";\"\nmake: *** [b.o] Error 2\n",
      "13.0");
  EXPECT_EQ(found.names(Sureness::seen), Strings{"device-prop-fields-removed"});
  EXPECT_EQ(found.unexplained.value_or(Diagnostic{}).text(), "b.cu:7: error: too odd");
  EXPECT_EQ(found.unexplained_count, 1U);
  for (const char* line : {"make: *** [Makefile:9: k.o] Error 1", "FAILED: k.o", "Killed",
                           "RuntimeError: CUDA error: no kernel image", "sh: 1: nvcc: not found"})
    EXPECT_EQ(explained(line, "").unexplained.value_or(Diagnostic{}).text(), line);
  EXPECT_FALSE(
      explained("nvcc -Werror all-warnings -c error.cu\nk.cu(1): warning: x\n"
                "make: [clean] Error 1 (ignored)\n100% tests passed, 0 tests failed out of 2",
                "")
          .unexplained);
}

TEST(KnownCases, AreOnlyPossibleInAKillOrABareCrash) {
  for (const auto& [log, toolkit] : std::vector<std::pair<std::string, std::string>>{
           {"31.55 nvcc error   : 'cudafe++' died due to signal 9 (Kill signal)", "12.8"},
           {ptxas_dies, "12.8"},
           {"ptxas fatal   : (C7907) Internal compiler error.", "13.1"},
           {"nvcc -c k.cu\nSegmentation fault (core dumped)", "12.9"}}) {
    const Explanation found = explained(log, toolkit);
    EXPECT_EQ(found.names(Sureness::seen), Strings{}) << log;
    EXPECT_NE(found.names(Sureness::possible), Strings{}) << log;
    EXPECT_TRUE(found.unexplained) << log;
  }
}

TEST(KnownCases, AreSeenInACrashOnlyByTheCallThatCrashed) {
  const std::string calls = "nvcc -G -src-in-ptx -c a.cu\nnvcc -c b.cu\n";
  const std::string dies = replace_all(ptxas_dies, "ptxas", "cicc");
  const Strings own{"cicc-source-in-ptx"};
  EXPECT_EQ(seen_in(calls + dies + "make: *** [Makefile:2: a.o] Error 11", "12.1"), own);
  EXPECT_EQ(seen_in(calls + dies + "make: *** [Makefile:2: b.o] Error 11", "12.1"), Strings{});
  EXPECT_EQ(seen_in(calls + dies, "12.1"), Strings{});
  const std::string of_ninja = calls + "FAILED: c.o\nnvcc -G --source-in-ptx -c c.cu\n" + dies;
  EXPECT_EQ(seen_in(of_ninja, "12.1"), own);
  EXPECT_TRUE(explained(of_ninja, "").needs_toolkit());
}

TEST(KnownCases, AreNotSeenInACrashThatAnErrorOrTwoCasesAccountFor) {
  const Scratch scratch;
  const std::string orphan = "asm(\"{ .param .b32 slot; }\");\n";
  write_file(scratch.path() / "one.cu", orphan);
  write_file(scratch.path() / "two.cu", orphan + "int f = __mulhi(1, 2);\n");
  write_file(scratch.path() / "none.cu", "asm(\".entry put(.param .u64 dst) { ret; }\");\n");
  const auto seen = [&](const std::string& rest) {
    return seen_in("nvcc -c " + rest + ptxas_dies, "12.4", scratch.path());
  };
  EXPECT_EQ(seen("one.cu\n"), Strings{"ptxas-param-without-call-segv"});
  EXPECT_EQ(seen("two.cu\n"), Strings{});
  EXPECT_EQ(seen("none.cu\n"), Strings{});
  EXPECT_EQ(seen("one.cu\nptxas k.ptx, line 1; fatal   : Unsupported .version 8.8\n"), Strings{});
}

TEST(KnownCases, AskForTheToolkitWhereAMessageDependsOnIt) {
  const std::string log = "nvcc fatal   : Unsupported gpu architecture 'compute_101'";
  EXPECT_EQ(seen_in(log, ""), Strings{});
  EXPECT_TRUE(explained(log, "").needs_toolkit());
  EXPECT_TRUE(explained(log, "12.4").matches.empty());
  EXPECT_EQ(seen_in(log, "13.0"), Strings{"thor-architecture-renamed"});
}

TEST(KnownCases, TakeTheLastStandardAndDoubtTheDefaultOne) {
  const auto found = [](const std::string& flags) {
    return explained("nvcc " + flags + " -c a.cu\n" +
                         "a.cu:2:3: error: invalid use of template-name 'Row::Map' without an "
                         "argument list\n    2 |   Row::Map map{8};",
                     "12.1");
  };
  const Strings own{"ctad-member-template-bad-typename"};
  EXPECT_EQ(found("-std=c++14 -std=c++17").names(Sureness::seen), own);
  EXPECT_EQ(found("").names(Sureness::possible), own);
  EXPECT_TRUE(found("-std=c++17 -std=c++14").matches.empty());
}

TEST(KnownCases, WithNoDetectorNeedMoreThanATypoWouldGive) {
  const CasePtr owner = case_from(R"(title = "t"
kind = "compiler-bug"
build = { sources = ["a.cu"], emit = "object" }
symptom = [
  { name = "refused", versions = "12.4", step = "compile", output = "is odd" },
  { name = "dies", versions = "12.4", step = "compile", tool = "cicc", signal = "SIGSEGV" },
])");
  const Subjects known{{owner, &owner->reproducer}};
  UserBuild build = side_that_prints("12.4.131", "k.cu(1): error: this is odd").build;
  EXPECT_TRUE(explain(known, build).matches.empty());
  build.correct = {side_that_prints("12.8.93", "").build.setup};
  EXPECT_EQ(explain(known, build).names(Sureness::seen), Strings{"demo"});

  build.flags_known = true;
  build.step = {};
  build.step.signal = SIGSEGV;
  build.step.tool = Tool::cicc;
  EXPECT_EQ(explain(known, build).names(Sureness::possible), Strings{"demo"});
  build.step.tool = Tool::ptxas;
  EXPECT_TRUE(explain(known, build).matches.empty());
}

}  // namespace curepro
