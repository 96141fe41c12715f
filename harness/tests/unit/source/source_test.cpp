#include "source/cmake_condition.hpp"
#include "source/entry_point.hpp"
#include "source/source_reader.hpp"
#include "unit/support.hpp"
#include "util/os/scratch.hpp"

namespace curepro {
namespace {

Strings directives_in(const std::string& source) {
  Strings found;
  for (const SourceLine& line : source_lines(source)) {
    if (!line.directive.empty())
      found.push_back(fmt::format("{} {} {}", line.number, line.directive, line.text));
  }
  return found;
}

TEST(SourceText, NothingHidesADirectiveOrMakesOneUp) {
  const std::string source =
      "\xef\xbb\xbf#ifndef A junk\n// a comment \\\n#if 1\nauto s = R\"x(\n#if 2\n)\" )x\";\n"
      "char c = L'\"', d = u8'\"'; int n = 1'000; /* it's\n#if 3\n*/\n"
      "puts(ERROR\"(\");\n  # if B \\ \n  && C // note\n#error don't\n#include_next <a.h>\n";
  const Strings wanted{"1 if !defined(A)", "11 if B   && C", "13 error don't",
                       "14 include_next <a.h>"};
  EXPECT_EQ(directives_in(source), wanted);
  EXPECT_EQ(directives_in(replace_all(source, "\n", "\r\n")), wanted);
}

TEST(SourceText, TheTokensAreThoseOfTheLanguage) {
  EXPECT_EQ(join(tokens_of("k<<<a::b,1'0.5f>>>(u8\"a b\",x##y!=z)"), " "),
            "k <<< a :: b , 1'0.5f > > > ( u8\"a b\" , x ## y != z )");
}

TEST(SourceText, ABranchIsTakenOnlyIfNoEarlierOneIs) {
  const SourceLines lines =
      source_lines("#if 0\n#if 1\n#endif\n#elif X\n#elif 1\n#else\n#endif\n#if 1\n#else\n#endif");
  const auto truth_of = [](const std::string& text) { return Macros().truth(text, {}); };
  EXPECT_EQ(branches_taken(lines, Branches(lines), truth_of),
            (std::vector{Truth::yes, Truth::no, Truth::no, Truth::unknown, Truth::unknown,
                         Truth::no, Truth::yes, Truth::no}));
}

TEST(SourceText, AConditionIsEvaluatedAsFarAsItIsKnown) {
  Macros macros;
  const auto [name, macro] = parse_define("LARGER(a, b) ((a) > (b) ? (a) : (b))");
  macros.define(name, macro);
  const Facts series = Facts({Version{12, 4}}).with(Fact::is_nvcc, Span::exactly(1));
  for (const auto& [text, truth] : std::vector<std::pair<std::string, Truth>>{
           {"(1 << 4 | 0x1) >> 1 == 010 and not false", Truth::yes},
           {"-7 / 2 == ~2 && 7 % 4 == 3", Truth::yes},
           {"LARGER(1, LARGER(3, 2)) == 3", Truth::yes},
           {"CUDA_VERSION >= 12'040 || X", Truth::yes},
           {"CUDA_VERSION % 1000 != 40 && X", Truth::no},
           {"__CUDACC_VER_MINOR__ * 1000 + __CUDACC_VER_BUILD__ < 5000", Truth::yes},
           {"__CUDACC_VER_BUILD__ < 100", Truth::unknown},
           {"defined(CUDA_VERSION)", Truth::unknown},
           {"1 / 0", Truth::unknown},
           {"(1", Truth::unknown}})
    EXPECT_EQ(macros.truth(text, series), truth) << text;
}

TEST(CMakeText, QuotesBracketsAndCommentsHideNoCommand) {
  const SourceLines lines = cmake_lines(
      "a(-DX=\\\"y\\\" \\( x[[y)\n#[=[ if(1)\n]=] b([[ ) \" ]] \"(\\\"\n\") # c(\nElseIf (X # )\n "
      "Y)");
  ASSERT_EQ(lines.size(), 3U);
  EXPECT_EQ(cmake_words(lines[1].text)[0].text, " ) \" ");
  EXPECT_EQ(fmt::format("{} {} {}", lines[2].number, lines[2].directive, lines[2].text),
            "5 elif X  \n Y");
  EXPECT_EQ(error_of([] { cmake_lines("a()\nb(\"c)\nif(X)"); }), "b( in line 2 is never closed");
}

// The answers are those of CMake 3.25.
TEST(CMakeText, AndAndOrAreJoinedInPairs) {
  for (const auto& [written, holds] : std::vector<std::pair<std::string, bool>>{
           {"t AND t OR f AND f", true},
           {"t OR f AND f", false},
           {"f AND f OR t", true},
           {"f OR f AND f OR t", false},
           {"NOT f AND NOT (f OR f) OR f AND f OR f", true}}) {
    const std::string text = replace_all(replace_all(written, "f", "CUDA_VERSION LESS 3"), "t",
                                         "CUDA_VERSION GREATER 3");
    const Expression test = CMakeCondition(text).expression(CMakeVariables(), Truth::unknown);
    EXPECT_EQ(test.truth(Facts({Version{12, 4}})), holds ? Truth::yes : Truth::no) << written;
  }
}

class ReadingSources : public testing::Test {
 protected:
  void write(const Files& files) { write_files(folder_.path(), files); }

  CudaCall call(const std::string& flags = "") const {
    return cuda_calls_in({.folder = folder_.path(),
                          .program = "nvcc",
                          .arguments = split(flags + " -c a.cu", " ")})
        .at(0);
  }

  /// Those of the words `one`, `two` and `three` that are compiled.
  std::string compiled(const std::string& flags = "") {
    const CudaCall one = call(flags);
    Strings found;
    for (const char* word : {"one", "two", "three"}) {
      if (!reader_.find(Pattern(fmt::format("int {};", word)), one, version_).empty())
        found.emplace_back(word);
    }
    return join(found, " ");
  }

  std::string unread(const std::string& flags = "") {
    Strings gaps;
    for (const auto& [file, reason] : reader_.unread(call(flags), version_))
      gaps.push_back(file.filename().string() + ": " + reason);
    return join(gaps, "\n");
  }

  bool has_main_in(const std::string& source, const std::string& flags = "") {
    write({{"a.cu", {source}}});
    return SourceReader().has_main(call(flags), version_);
  }

  Scratch folder_;
  SourceReader reader_;
  VersionPoint version_{Version{12, 4, 131}};
};

TEST_F(ReadingSources, EachCallSeesItsOwnBranches) {
  write({{"a.cu", {"#include \"a.h\"\n#if CUDA_VERSION < 12000\nint three;\n#endif // int two;"}},
         {"a.h", {"#if MODE == 1\nint one;\n#else\nint two;\n#endif\n"}}});
  EXPECT_EQ(compiled("-DMODE=1"), "one");
  EXPECT_EQ(compiled("-DMODE=OTHER -DOTHER=2"), "two");
  EXPECT_EQ(compiled("-DMODE=OTHER -DOTHER=1"), "one");
  EXPECT_EQ(compiled("-UMODE"), "two");
  EXPECT_EQ(compiled(), "one two");
}

TEST_F(ReadingSources, NoBranchIsDroppedOnAGuess) {
  write({{"a.cu",
          {"#include \"a.h\"\n#if !FAST\nint one;\n#endif\n#ifndef APP_USE_CUDA\nint two;\n#endif\n"
           "#ifndef THRUST_VERSION\nint three;\n#endif\n"}},
         {"a.h", {"#undef FAST\n"}}});
  EXPECT_EQ(compiled("-DFAST=1"), "one two three");
}

TEST_F(ReadingSources, HeadersAreFoundAsTheCompilerFindsThem) {
  write({{"a.cu", {"#include <a.h>\n#define NAMED <b.h>\n#include NAMED\n"}},
         {"a.h", {"int three;"}},
         {"first/a.h", {"#include_next <a.h>\n#include \"a.h\"\n"}},
         {"second/a.h", {"int one;"}},
         {"second/b.h", {"int two;"}}});
  EXPECT_EQ(compiled("--include-path first,second"), "one two");
  EXPECT_EQ(compiled("-Ifirst -Isecond -include a.h"), "one two three");
  EXPECT_EQ(unread("-Ifirst -Isecond"), "");
  EXPECT_EQ(reader_.files_of(call("-Ifirst -Isecond"), version_).size(), 4U);
}

TEST_F(ReadingSources, WhatIsNotSearchedIsNamed) {
  write({{"a.cu",
          {"#pragma once\n#include \"wide.h\"\n#include \"big.h\"\n#include \"made.h\"\n"
           "#include PICK(x)\n#include \"cuda_runtime.h\"\n#include \"stdio.h\"\n"
           "#include <lib/lib.h>\n#ifdef _WIN32\n#include \"windows.h\"\n#endif\n"}},
         {"wide.h", {std::string("i\0n\0t\0", 6)}},
         {"big.h", {""}}});
  fs::resize_file(folder_.path() / "big.h", 65 * MiB);
  EXPECT_EQ(unread(),
            "wide.h: it is UTF-16 or binary; save it as UTF-8\nbig.h: it is larger than 64 MiB\n"
            "a.cu: it includes made.h, which is not there\n"
            "a.cu: #include PICK(x) cannot be followed without a compiler");
  EXPECT_TRUE(mentions_text(unread("-Igone"), "lib/lib.h"));
  EXPECT_TRUE(mentions_text(unread("-include forced.h"), "a.cu: it includes forced.h"));
}

TEST_F(ReadingSources, CallsThatTakeTheSameBranchesShareAView) {
  write({{"a.h", {"#if FILE_ID > 0\nint one;\n#endif\n"}}});
  SourceFile file(folder_.path() / "a.h");
  const auto view_for = [&](const char* id) { return &file.view({{{"FILE_ID", {.body = {id}}}}}); };
  EXPECT_EQ(view_for("1"), view_for("2"));
  EXPECT_NE(view_for("1"), view_for("0"));
}

TEST_F(ReadingSources, OnlyTheProgramsOwnMainCounts) {
  for (const char* source :
       {"int\nmain /* */ (int, char**) try {} catch (...) {}", "auto main() -> int {}",
        "extern \"C\" { int main() {} }", "#ifndef NO_MAIN\nint main() {}\n#endif",
        "#if A\nvoid f() {\n#else\nvoid f(int) {\n#endif\n}\nint main() {}"})
    EXPECT_TRUE(has_main_in(source)) << source;
  for (const char* source :
       {"// int main() {}", "auto s = \"int main() {}\";", "#if 0\nint main() {}\n#endif",
        "int main();", "struct A { int main() {} };", "namespace n { int main() {} }",
        "int A::main() {}", "#ifdef STANDALONE\nint main() {}\n#endif"})
    EXPECT_FALSE(has_main_in(source)) << source;
  EXPECT_TRUE(has_main_in("#ifdef STANDALONE\nint main() {}\n#endif", "-DSTANDALONE"));
  EXPECT_FALSE(has_main_under({"-O2"}, folder_.path() / "a.cu"));
  EXPECT_TRUE(has_main_under({"-D", "STANDALONE"}, folder_.path() / "a.cu"));
  EXPECT_TRUE(has_main(folder_.path() / "a.cu"));
}

TEST(SourceText, NamesTheHeadersThatACompilerWouldSee) {
  Strings names;
  for (const HeaderName& header : headers_named_in(
           "/*\n#include <no.h>\n*/ # include<a.h>\n#include \\\n\"/b.h\"\n#include MACRO\n"))
    names.push_back(header.name);
  EXPECT_EQ(names, (Strings{"a.h", "/b.h"}));
}

}  // namespace
}  // namespace curepro
