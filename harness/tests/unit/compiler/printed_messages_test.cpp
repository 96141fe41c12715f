#include "compiler/build_log.hpp"
#include "compiler/messages.hpp"
#include "compiler/printed_text.hpp"
#include "unit/support.hpp"

namespace curepro {
namespace {

/// The messages of the errors that follow from no other.
Strings causes_in(const std::string& output) {
  Strings causes;
  for (const Diagnostic& error : diagnostics_in(output, Severity::error)) {
    if (error.cause.empty()) causes.push_back(error.message);
  }
  return causes;
}

}  // namespace

TEST(PlainText, IsTheSameHoweverALineIsDecorated) {
  for (const char* printed : {
           "a.cpp:3:9: error: 'x' is gone",
           "\x1b[01m\x1b[Ka.cpp:3:9:\x1b[m\x1b[K \x1b[01;31merror: \x1b[m‘x’ is gone\r\n",
           "a.cpp:3:9: error: \x1b]8;;https://example.org\a'x'\x1b]8;;\a is gone\r\r\n",
           "\uFEFF2026-07-01T10:00:00.1234567Z ##[error]a.cpp:3:9: error: 'x' is gone\n",
           "job\tstep\t2026-07-01T10:00:00Z a.cpp:3:9: error: 'x' is\u00a0gone\n",
           "#14 92.38 a.cpp:3:9: error: 'x' is gone\n",
           "92.38 a.cpp:3:9: error: 'x' is gone\r",
           "3>a.cpp:3:9: error : 'x' is gone [C:\\b\\app.vcxproj]\r\n",
       })
    EXPECT_EQ(plain_text(printed), "a.cpp:3:9: error: 'x' is gone\n") << printed;
}

TEST(PlainText, JoinsWhatCMakeWrappedAndNothingElse) {
  const std::string wrapped =
      "  /usr/include/bits/mathcalls.h(79): error: exception specification is\n"
      "  incompatible with that of previous function \"cospi\"\n";
  const std::string joined = replace_all(wrapped, "is\n ", "is");
  const std::string opening = "CMake Error at a.cmake:1 (message):\n";
  EXPECT_EQ(plain_text(opening + wrapped), opening + joined);
  EXPECT_EQ(plain_text(wrapped), joined);
  const std::string counted =
      wrapped.substr(0, wrapped.find('\n')) + " bad\n  100 errors detected\n";
  EXPECT_EQ(plain_text(counted), counted);
  for (const char* whole :
       {"a.cu(1): error: bad\n  int a\n  int b\n", "  a.cu(1): error: bad\n  1 error detected\n",
        "CMake Error at a:1 (b):\n  one\n\n    two\n    three\n"})
    EXPECT_EQ(plain_text(whole), whole);
}

TEST(PrintedMessages, OfCMakeKeepAllTheirParagraphs) {
  const std::string output =
      "CMake Error at CMakeLists.txt:5 (target_link_libraries):\n  Target \"one\" links to:\n\n"
      "    CUDA::gone\n\n  but the target was not found.\n\n\n-- Generating done\n";
  const Diagnostics errors = diagnostics_in(output, Severity::error);
  ASSERT_EQ(errors.size(), 1U);
  EXPECT_EQ(errors[0].message,
            "CMake Error at CMakeLists.txt:5 (target_link_libraries): Target \"one\" links to: "
            "CUDA::gone but the target was not found.");
  EXPECT_TRUE(Pattern(pattern_for(errors[0])).found_in(plain_text(output)));
}

TEST(PrintedMessages, OfCMakeGiveWayToTheCompilersThatTheyQuote) {
  EXPECT_EQ(causes_in("CMake Error at T.cmake:103 (message):\n  The CUDA compiler\n\n"
                      "    \"/opt/nvcc\"\n\n  It fails with the following output:\n\n"
                      "    nvcc fatal   : Unsupported gpu architecture 'compute_50'\n"
                      "    gmake: *** [Makefile:127: fast] Error 2\n"),
            Strings{"nvcc fatal : Unsupported gpu architecture 'compute_50'"});
}

TEST(PrintedMessages, OfMsvcHaveTheirPlace) {
  const Diagnostics errors = diagnostics_in(
      "C:\\Program Files (x86)\\a.cpp(18,5): error C2065: 'x': undeclared identifier [a.vcxproj]\n"
      "a.cpp(2): warning C4996: 'y': old\nC:\\b\\a.obj : error LNK2019: unresolved external symbol "
      "f\n"
      "a.exe : fatal error LNK1120: 1 unresolved externals\n",
      Severity::error);
  ASSERT_EQ(errors.size(), 2U);
  EXPECT_EQ(errors[0].place(), "C:\\Program Files (x86)\\a.cpp:18");
  EXPECT_EQ(in_nvccs_words(errors[0].message), "error: identifier \"x\" is undefined");
  EXPECT_EQ(in_nvccs_words(errors[1].message), "undefined reference to `f'");
}

TEST(PrintedMessages, ThatFollowFromAnErrorAreFoldedIntoIt) {
  EXPECT_EQ(causes_in("k.cu(3): error: namespace \"cub\" has no member \"Counting\"\n"
                      "    cub::Counting<T> from_zero(0);\n         ^\n\n"
                      "k.cu(3): error: type name is not allowed\n"
                      "k.cu(5): error: identifier \"other\" is undefined\n"
                      "k.cu(9): error: identifier \"from_zero\" is undefined\n"
                      "k.cu(40): error: expected a \";\"\n"),
            (Strings{"error: namespace \"cub\" has no member \"Counting\"",
                     "error: identifier \"other\" is undefined", "error: expected a \";\""}));
}

TEST(PrintedMessages, OfTwoMistakesOnOneLineStayApart) {
  const std::string quote = "  int n = p.rate * gone();\n            ^\n";
  EXPECT_EQ(causes_in("k.cu(3): error: class \"P\" has no member \"rate\"\n" + quote +
                      "k.cu(3): error: identifier \"gone\" is undefined\n" + quote)
                .size(),
            2U);
}

TEST(PrintedMessages, AreNotInTheSourceThatAWarningQuotes) {
  EXPECT_EQ(causes_in("k.cu(3): warning #177-D: label unused\n  error: return 1;\n  ^\n"),
            Strings{});
}

TEST(BuildLog, IsOfCudaByAToolOrByAFailureThatNamesIt) {
  const auto is_of_cuda = [](const char* text) { return read_build_log(text, {}).is_of_cuda; };
  EXPECT_TRUE(is_of_cuda("fatbinary fatal   : Unknown option '-image'"));
  EXPECT_TRUE(is_of_cuda("RuntimeError: CUDA error: no kernel image is available"));
  EXPECT_TRUE(is_of_cuda("[1/2] /k/bin/nvcc_wrapper -arch=sm_80 -o a.o -c a.cpp"));
  EXPECT_TRUE(is_of_cuda("kokkos_launch_compiler /k/bin/nvcc_wrapper g++ g++ -c a.cpp"));
  EXPECT_TRUE(is_of_cuda("nvcc_wrapper -c a.cpp"));
  EXPECT_FALSE(is_of_cuda("-- Installing: /opt/kokkos/bin/nvcc_wrapper"));
  EXPECT_FALSE(is_of_cuda("Collecting cuda-python"));
  EXPECT_FALSE(is_of_cuda("a.c:1:1: error: expected ';'"));
}

TEST(BuildLog, ReadsACallThatGoesOnOverLines) {
  const BuildLog log = read_build_log("nvcc \\\n -G \\\n -c k.cu\necho done\n", {"/p"});
  ASSERT_EQ(log.call_lines.size(), 1U);
  const std::vector<CudaCall> calls = log.calls_at(log.call_lines[0]);
  ASSERT_EQ(calls.size(), 1U);
  EXPECT_EQ(calls[0].source, "/p/k.cu");
  EXPECT_TRUE(has(calls[0].settings->flags, "-G"));
}

TEST(PlainText, BlanksAtTheEndsOfLinesChangeNothing) {
  const std::string log =
      "CMake Error at a.cmake:1 (message):\n"
      "  /usr/include/bits/mathcalls.h(79): error: exception specification is\n"
      "  incompatible with that of previous function \"cospi\"\n"
      "3>a.cpp(3): error : gone [C:\\b\\app.vcxproj]\n";
  EXPECT_EQ(plain_text(replace_all(log, "\n", " \t\n")), plain_text(log));
}

}  // namespace curepro
