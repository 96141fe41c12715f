#include "workflow/guards/guards.hpp"

#include "toolchain/releases.hpp"
#include "unit/support.hpp"
#include "util/os/scratch.hpp"

namespace curepro {
namespace {

class JudgingGuards : public testing::Test {
 protected:
  /// MAJOR, MINOR and BUILD stand for nvcc's macros.
  GuardReport report_on(const Files& given, const char* range = ">=12.0") {
    Files files = given;
    static const Pattern short_name(R"(\b(MAJOR|MINOR|BUILD)\b)");
    for (auto& [name, file] : files) {
      if (!name.ends_with(".cmake"))
        file.content = short_name.replace(file.content, R"(__CUDACC_VER_\1__)");
    }
    remove_tree(top());
    write_files(top(), files);
    return find_guards({top()}, Range(range), known_);
  }

  Guard guard_for(const std::string& condition, const char* range = ">=12.0") {
    return report_on({{"a.h", {"#if " + condition + "\n#endif\n"}}}, range).guards.at(0);
  }

  static std::string kind(const Guard& guard) {
    const bool is_moot = guard.status == GuardStatus::unknown && guard.version_is_moot;
    return is_moot ? "moot" : name_of(guard.status);
  }

  std::string kinds(const Files& files) {
    Strings all;
    for (const Guard& guard : report_on(files).guards) all.push_back(kind(guard));
    return join(all, " ");
  }

  std::string cmake_kinds(const std::string& text) { return kinds({{"a.cmake", {text}}}); }
  fs::path top() const { return folder_.path() / "top"; }

  Scratch folder_;
  Subjects known_;
};

TEST_F(JudgingGuards, EachSpellingGetsItsStatusAndRange) {
  for (const auto& [condition, wanted] : std::vector<std::pair<std::string, std::string>>{
           {"CUDA_VERSION < 11070", "never <=11.6"},
           {"defined(OTHER) && CUDART_VERSION < 12000", "never <=11.8"},
           {"defined(KOKKOS_COMPILER_NVCC) && KOKKOS_COMPILER_NVCC >= 1130", "always >=11.3"},
           {"CUDA_VERSION > 11999", "always >=12.0"},
           {"CUDA_VERSION >= 2020", "always *"},
           {"CUDA_VERSION <= 12039", "live <=12.3"},
           {"MAJOR > 12 || (MAJOR == 12 && MINOR >= 8)", "live >=12.8"},
           {"(MAJOR >= 12 && MINOR >= 8) || MAJOR >= 13", "live >=12.8"},
           {"MAJOR * 10000 + MINOR * 100 >= 120400", "live >=12.4"},
           {"MAJOR == 12 && MINOR == 2 && BUILD < 128", "live >=12.2 <=12.2.91"},
           {"MAJOR == 10 && MINOR == 1 && BUILD == 243", "never none"},
           {"MAJOR <= 11 && MINOR < 4", "never <=11.3"},
           {"THRUST_VERSION >= 200700", "live >=12.8"},
           {"defined(CCCL_MAJOR_VERSION) && CCCL_MAJOR_VERSION >= 2", "live >=12.4"},
           {"_CCCL_CUDA_COMPILER(NVCC, <, 12, 8)", "live <=12.6"},
           {"_CCCL_CTK_AT_LEAST(13)", "live >=13.0"},
           {"defined(_CCCL_CUDACC_BELOW_11_3)", "never <=11.2"},
           {"!defined(__NVCC__) && CUDA_VERSION < 12040", "live none"},
           {"CUDA_VERSION >= SET_BY_THE_BUILD", "unknown -"},
           {"CUDA_VERSION >=", "unknown -"},
           {"CUDA_VERSION >= 11000 && OTHER", "moot >=11.0"},
           {"defined(X) && (MAJOR > 11 || (MAJOR == 11 && MINOR >= 4))", "moot >=11.4"},
           // Each of these kinds of mistake was met in a real project.
           {"CUDA_VERSION < 12100", "miswritten <=12.9"},
           {"CUDA_VERSION < 12022", "miswritten <=12.2"},
           {"CUDA_VERSION < 11600", "miswritten <=11.8"},
           {"MAJOR * 100 + MINOR * 10 < 1209", "miswritten <=12.0"},
           {"CUDA_VERSION >= 120800", "miswritten none"},
           {"CUDART_VERSION >= 11100", "miswritten >=12.0"},
           {"MAJOR >= 12 && MINOR >= 2", "miswritten >=12.2 <=12.9 || >=13.2"}}) {
    const Guard guard = guard_for(condition);
    EXPECT_EQ(kind(guard) + " " + guard.holds_for.value_or("-"), wanted) << condition;
  }
  for (const char* condition : {"defined(X) && MAJOR >= 11 && MINOR >= 6",
                                "MAJOR >= 12 && MINOR >= 5", "!(MAJOR < 11 || MINOR < 3)"})
    EXPECT_TRUE(mentions_text(guard_for(condition).detail, "the minor number")) << condition;
  EXPECT_TRUE(mentions_text(guard_for("MAJOR >= 11").detail, "keep a test for nvcc"));
  EXPECT_TRUE(mentions_text(guard_for("!CUDA_VERSION >= 11020").detail, "lacks parentheses"));
  EXPECT_TRUE(mentions_text(guard_for("11000 <= CUDA_VERSION < 12000").detail, "0 or 1"));
}

TEST_F(JudgingGuards, AReleaseToComeKeepsAGuardAliveInAnOpenRange) {
  for (const char* condition : {"CUDART_VERSION >= 19000", "MAJOR < 19", "CUB_VERSION >= 400000"}) {
    EXPECT_EQ(kind(guard_for(condition)), "live") << condition;
    EXPECT_TRUE(guard_for(condition, ">=12.0 <=13.2").version_is_moot) << condition;
  }
  EXPECT_EQ(kind(guard_for("MAJOR >= 50")), "unknown");
}

TEST_F(JudgingGuards, TheUpdatesOfASeriesAreToldApart) {
  EXPECT_EQ(guard_for("THRUST_VERSION < 200200", ">=12.2").holds_for, "<=12.2.128");
  EXPECT_EQ(kind(guard_for("THRUST_VERSION < 300304", ">=13.3")), "live");
  EXPECT_EQ(kind(guard_for("THRUST_VERSION < 300304", ">=13.3.1")), "never");
  EXPECT_EQ(kind(guard_for("MAJOR == 11 && MINOR == 4 && BUILD >= 100", ">=11.4")), "unknown");
  EXPECT_EQ(kind(guard_for("CUDA_VERSION < 11050", ">=11.4.2")), "live");
  EXPECT_EQ(cccl_of({13, 1, 80}), (Version{3, 1, 2}));
  EXPECT_EQ(cccl_of({13, 1}), (Version{3, 1}));
  EXPECT_EQ(cccl_of({12, 2}), std::nullopt);
  for (const Release& release : all_releases())
    EXPECT_TRUE(cccl_of(release.nvcc).value_or(Version{}).third) << release.release.str();
}

TEST_F(JudgingGuards, ABranchIsJudgedOnTheReleasesThatReachIt) {
  const auto in = [&](const std::string& text) { return kinds({{"a.h", {text + "\n#endif"}}}); };
  EXPECT_EQ(in("#if CUDA_VERSION >= 12000\n#elif CUDA_VERSION >= 11000"), "always never");
  EXPECT_EQ(in("#if MAJOR == 12\n#if MINOR >= 3\n#endif"), "live live");
  EXPECT_EQ(in("#if MAJOR >= 13\n#elif MAJOR >= 12 && MINOR >= 8"), "live live");
  EXPECT_EQ(in("#if MAJOR >= 12\n#elif MAJOR >= 11"), "always never");
  EXPECT_EQ(in("#if defined(__NVCC__) && MAJOR >= 11\n#elif CUDA_VERSION >= 12040"), "always live");
}

TEST_F(JudgingGuards, AProjectsMacroMakesAGuardDeadOnlyIfItIsCertain) {
  const auto with = [&](const std::string& header, const std::string& condition) {
    return kinds({{"own.h", {header}}, {"use.cu", {"#if " + condition + "\n#endif\n"}}});
  };
  const std::string either = "\n#define MINE (CUDA_VERSION / 10)\n#else\n#define MINE 0\n#endif\n";
  EXPECT_EQ(with("#ifdef __CUDACC__" + either, "MINE >= 1100"), "always");
  EXPECT_EQ(with("#ifdef FAST" + either, "MINE >= 1100"), "unknown");
  EXPECT_EQ(with("#ifdef FAST" + either, "MINE >= 1204"), "live");
  EXPECT_EQ(with("#ifndef G\n#define G\n#define AT(a) (MAJOR >= a)\n#endif", "AT(12)"), "always");
  EXPECT_EQ(with("#define AT(a) (MAJOR >= a)\n#undef AT", "AT(12)"), "unknown");
  EXPECT_EQ(with("#define OLDEST 11000", "CUDA_VERSION < OLDEST"), "never");
  EXPECT_EQ(with("#ifndef OLDEST\n#define OLDEST 11000\n#endif", "CUDA_VERSION < OLDEST"),
            "unknown");
  EXPECT_EQ(with("#define USE_CUDA_GRAPHS 0", "USE_CUDA_GRAPHS && CUDA_VERSION >= 12040"), "live");
  EXPECT_EQ(with("#define CODE ${app:Version}", "CODE >= 7"), "");
  EXPECT_EQ(with("#define THRUST_VERSION 101700", "THRUST_VERSION < 200000"), "unknown");
  EXPECT_EQ(with("#define THRUST_VERSION 101700", "THRUST_VERSION < 2007000"), "miswritten");
}

TEST_F(JudgingGuards, AMacroThatOnlyNvccGetsIsNotDefinedForOtherCompilers) {
  const auto under = [&](const std::string& test, const std::string& condition) {
    return kinds({{"own.h", {test + "\n#define MINE (MAJOR * 100 + MINOR * 10)\n#endif\n"}},
                  {"use.h", {"#if " + condition + "\n#endif\n"}}});
  };
  for (const char* test : {"#ifdef __NVCC__", "#if defined(__CUDACC__)"}) {
    EXPECT_EQ(under(test, "!defined(MINE) && CUDA_VERSION < 12040"), "live") << test;
    EXPECT_EQ(under(test, "defined(MINE) || CUDA_VERSION >= 12040"), "live") << test;
    EXPECT_EQ(under(test, "defined(MINE) && MINE < 1150"), "never") << test;
  }
  EXPECT_EQ(under("#if 1", "!defined(MINE) && CUDA_VERSION < 12040"), "never");
}

TEST_F(JudgingGuards, AMacroThatNothingBringsCountsAsZero) {
  const auto after = [&](const std::string& includes) {
    return kinds(
        {{"a.cu", {includes + "\n#if CUDA_VERSION >= 11080\n#include <cuda_fp8.h>\n#endif\n"}},
         {"inc/math.h", {"#include <cuda.h>\n"}},
         {"plain.h", {"#include <vector>\n#include <cuda_runtime.h>\n"}},
         {"driver.h", {"#include <cuda.h>\n"}}});
  };
  EXPECT_EQ(after("#include \"plain.h\""), "never");
  EXPECT_EQ(after("#include \"driver.h\""), "always");
  EXPECT_EQ(after("#include <other/library.h>"), "always");
  EXPECT_EQ(after("#include <math.h>"), "always");
}

TEST_F(JudgingGuards, CMakeComparesVersionsInItsOwnWay) {
  for (const auto& [condition, wanted] : std::vector<std::pair<std::string, std::string>>{
           {"CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 11.2", "never"},
           {"\"${CUDAToolkit_VERSION}\"\n VERSION_GREATER_EQUAL \"12.8\"", "live"},
           {"NOT CUDAToolkit_VERSION_MAJOR LESS 12", "always"},
           {"CUDAToolkit_VERSION VERSION_LESS 12.2.2", "miswritten"},
           {"CUDAToolkit_VERSION LESS 11.10", "unknown"},
           {"CUDAToolkit_VERSION MATCHES \"^11\"", "unknown"},
           {"CUDAToolkit_VERSION MATCHES \"^([0-9]+)\"", ""},
           {"\"${CUDAToolkit_VERSION}\" STREQUAL \"\"", ""},
           {"CUDA_VERSION GREATER 12.6 AND CUDA_VERSION LESS 13 OR X AND CUDA_VERSION LESS 9",
            "live"}})
    EXPECT_EQ(cmake_kinds("add_definitions(-DA=\\\"b\\\")\nIF(" + condition + ")"), wanted)
        << condition;
}

TEST_F(JudgingGuards, OnlyNvccsVersionIsCudas) {
  for (const auto& [text, wanted] : std::vector<std::pair<std::string, std::string>>{
           {"if(@_ID STREQUAL \"Clang\")\nif(@_VERSION VERSION_LESS 18)", ""},
           {"if(@_ID MATCHES Clang)\nelseif(@_VERSION VERSION_LESS 11)", "never"},
           {"if(@_ID STREQUAL NVIDIA)\nelse()\nif(@_VERSION VERSION_LESS 9)", ""},
           {"if(@_VERSION VERSION_LESS 9 AND NOT @_ID STREQUAL NVIDIA)", ""},
           {"if(@_ID STREQUAL Clang OR @_VERSION VERSION_LESS 11)", "moot"},
           {"if(@_ID STREQUAL Clang AND CUDAToolkit_VERSION VERSION_LESS 12.4)", "live"},
           {"if((%_ID STREQUAL Intel AND %_VERSION VERSION_LESS 2021.2) OR\n"
            "(%_ID STREQUAL NVIDIA AND %_VERSION VERSION_LESS 12.4))",
            "live"},
           {"if(%_VERSION VERSION_LESS 9)", ""}}) {
    const std::string written = replace_all(text, "@", "CMAKE_CUDA_COMPILER");
    EXPECT_EQ(cmake_kinds(replace_all(written, "%", "Kokkos_CXX_COMPILER")), wanted) << text;
  }
}

TEST_F(JudgingGuards, ACMakeVariableIsFollowedOrUnknown) {
  const auto after = [&](const std::string& commands) {
    return cmake_kinds(commands + "\nif(MINE VERSION_LESS 11)");
  };
  EXPECT_EQ(after("set(MINE ${CUDAToolkit_VERSION_MAJOR}.${CUDAToolkit_VERSION_MINOR})"), "never");
  EXPECT_EQ(after("set(MINE 0)\nset(MINE ${CUDAToolkit_VERSION})"), "unknown");
  EXPECT_EQ(after("string(REGEX MATCH \"^[0-9]+\" MINE \"${CUDAToolkit_VERSION}\")"), "unknown");
  EXPECT_EQ(after("set(MINE ${PROJECT_VERSION})"), "");
  EXPECT_EQ(cmake_kinds("foreach(CUDA_VERSION 10.2 12.4)\nif(CUDA_VERSION LESS 11)"), "unknown");
  EXPECT_EQ(kinds({{"a.cmake", {"if(CUDA_VERSION LESS 118)"}},
                   {"b.cmake", {"string(REPLACE . \"\" CUDA_VERSION ${CUDAToolkit_VERSION})"}}}),
            "unknown");
}

TEST_F(JudgingGuards, EachFileIsCoveredByWhatBecameOfIt) {
  GuardReport report = report_on({{"dead.h", {"#if MAJOR < 11\n#endif\n"}},
                                  {"live.h", {"#if MAJOR < 13\n#endif\n"}},
                                  {"open.cmake", {"set(A \"b)\nif(CUDA_VERSION LESS 9)\n"}},
                                  {"vague.h", {"#if MAJOR < X\n#endif\n"}},
                                  {"wide.h", {std::string("#\0i\0f\0", 6)}}});
  EXPECT_EQ(report.coverage().count(), "2 of 5 files judged, 3 left out");
  EXPECT_EQ(report.coverage().status().code(), 1);
  accept_guards({top() / "dead.h:1", top() / "vague.h"}, report);
  EXPECT_EQ(report.coverage().status().code(), 77);
  accept_guards({top()}, report);
  EXPECT_EQ(report.coverage().count(), "3 of 5 files judged, 2 accepted");
  EXPECT_EQ(report.coverage().status().code(), 0);
}

TEST_F(JudgingGuards, NothingJudgedIsNotGreen) {
  EXPECT_EQ(report_on({{"Makefile", {"# if it is old\nall:\n"}}}).coverage().status().code(), 77);
  EXPECT_EQ(find_guards({top() / "Makefile"}, Range(">=12.0"), known_).coverage().count(),
            "0 of 1 file judged, 1 left out");
}

TEST_F(JudgingGuards, LinksAreFollowedOrNamed) {
  write_files(folder_.path(), {{"top/a.h", {""}}, {"far/old.h", {"#if CUDA_VERSION < 9000\n"}}});
  make_link("../far", top() / "common");
  make_link("gone", top() / "made.h");
  GuardReport report = find_guards({top()}, Range(">=12.0"), known_);
  EXPECT_EQ(report.coverage().count(), "2 of 3 files judged, 1 left out");
  EXPECT_EQ(report.coverage().status().code(), 1);
  accept_guards({top()}, report);
  EXPECT_EQ(report.coverage().status().code(), 0);
}

TEST_F(JudgingGuards, OneForAReleaseBeforeTheKnownOnesIsNotDead) {
  EXPECT_EQ(kind(guard_for("CUDART_VERSION >= 9000", ">=8.0")), "unknown");
  EXPECT_EQ(kind(guard_for("CUDART_VERSION >= 7050", ">=8.0")), "always");
  EXPECT_EQ(kind(guard_for("CUDART_VERSION >= 9000", ">=9.0")), "always");
}

TEST_F(JudgingGuards, AnIncludedFileIsReadWhateverItsName) {
  const std::string dead = "#if CUDART_VERSION < 11000\n#endif\n";
  EXPECT_EQ(kinds({{"z.cu", {"#include \"b.def\"\n"}},
                   {"b.def", {"#include \"a.cuinc\"\n"}},
                   {"a.cuinc", {dead}},
                   {"notes.txt", {dead}}}),
            "never");
}

}  // namespace
}  // namespace curepro
