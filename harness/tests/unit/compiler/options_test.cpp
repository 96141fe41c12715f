#include "compiler/options.hpp"

#include "compiler/cuda_call.hpp"
#include "compiler/flags.hpp"
#include "compiler/pasted_build.hpp"
#include "unit/support.hpp"
#include "util/os/scratch.hpp"
#include "util/shell.hpp"

namespace curepro {
namespace {

std::vector<CudaCall> compiles_in(const std::string& line) {
  return cuda_calls_in(tool_calls_in(shell_split(line), "/p").at(0));
}

CallSettings settings_in(const std::string& line) { return *compiles_in(line).at(0).settings; }

}  // namespace

TEST(Options, MeanTheSameInEachSpelling) {
  for (const char* line : {"-Ia -Ib", "-I a -I=b", "-Ia,b", "--include-path a,b",
                           "--include-path=a --include-path b"}) {
    const Arguments given(shell_split(line));
    EXPECT_EQ(given.values("-I"), (Strings{"a", "b"})) << line;
    EXPECT_EQ(given.words(), shell_split(line));
  }
  EXPECT_EQ(Arguments({R"(-DA=1\,2,B="3,4")"}).values("-D"), (Strings{"A=1,2", R"(B="3,4")"}));
  EXPECT_EQ(Arguments({"-DA=1,2"}, Reader::host).values("-D"), Strings{"A=1,2"});
}

TEST(Options, KeepAValueApartFromTheSources) {
  const Arguments given(
      shell_split("-D BODY=a.cuh -include b.cuh -Xfuture c.cu -future -lineinfo -Werror d.cu -lm"));
  EXPECT_EQ(given.sources(), Strings{"d.cu"});
  EXPECT_EQ(given.values("-l"), Strings{"m"});
  EXPECT_EQ(std::ranges::count_if(given, &Argument::is_unknown), 2);
}

TEST(Options, ComeOutOfTheListsForOtherTools) {
  const auto cleaned = [](const char* line) {
    return shell_join(Arguments(shell_split(line)).without_anywhere(&Argument::writes).words());
  };
  EXPECT_EQ(cleaned("-Xcompiler -MF -O2 -Xcompiler k.d,-fPIC"), "-Xcompiler -fPIC -O2");
  EXPECT_EQ(cleaned("--compiler-options='-Wall -MMD' -Xptxas -v"), "-Xcompiler -Wall -Xptxas -v");
  EXPECT_EQ(cleaned(R"(-Xcompiler '-Wp\,-MD\,k.d\,-DA')"), R"(-Xcompiler '-Wp\,-DA')");
  EXPECT_EQ(cleaned("-Xlinker -Map,m -Xptxas=-o,k -Wa,-al=k.lst,--32"), "-Wa,--32");
}

TEST(Options, FilesAreReadAsTheirReaderWould) {
  const Scratch folder;
  write_file(folder.path() / "a",
             "-DA='a' -DB=\"b c\"\r\n"
             R"(-DC=\"c\" -DD=\\\"d\\\")");
  write_file(folder.path() / "b", "-DA='a'");
  write_file(folder.path() / "self", "@self");
  EXPECT_EQ(with_options_files({"-optf=a", "-Xcompiler", "@b"}, folder.path()),
            (Strings{"-DA='a'", "-DB=b c", "-DC=c", R"(-DD=\"d\")", "-Xcompiler", "-DA=a"}));
  EXPECT_TRUE(mentions_text(error_of([&] { with_options_files({"@self"}, folder.path()); }),
                            "without end"));
}

TEST(Options, APathGoesUpFromWhereALinkLeads) {
  const Scratch top;
  make_folders(top.path() / "real/build");
  make_link("real/build", top.path() / "view");
  EXPECT_EQ(path_from(top.path() / "view", "../k.cu"), real_path(top.path()) / "real/k.cu");
  EXPECT_EQ(path_from(top.path() / "view", "./k.cu"), top.path() / "view/k.cu");
  EXPECT_EQ(path_from("/no/such", "../../../k.cu"), "/k.cu");
}

TEST(CudaCall, HasTheFlagsThatAreInEffect) {
  const auto calls = compiles_in("nvcc -std=c++14 --std c++17 --device-debug -dc x.o a.cu b.cpp");
  EXPECT_EQ(calls.at(0).settings->flags, (Strings{"-std=c++17", "-G", "-dc", "-rdc=true"}));
  EXPECT_EQ(calls.at(0).settings->long_flags.at(1), "--device-debug");
  EXPECT_EQ(calls.at(0).settings, calls.at(1).settings);
  EXPECT_EQ(calls.at(1).language, SourceLanguage::cxx);
}

TEST(CudaCall, HasHeadersAndMacrosInThePreprocessorsOrder) {
  const CallSettings seen = settings_in(
      "nvcc --system-include s -Ia,b -DA -UA -Xcompiler -Ih,-iquote,q,-DB=2 --pre-include f.h "
      "-optf more k.cu");
  EXPECT_EQ(seen.include_folders, (Paths{"/p/h", "/p/a", "/p/b", "/p/s"}));
  EXPECT_EQ(seen.quote_folders, Paths{"/p/q"});
  EXPECT_EQ(seen.forced_includes, Strings{"f.h"});
  EXPECT_EQ(seen.unread_files, Strings{"more"});
  Strings macros;
  for (const MacroFlag& macro : seen.macros)
    macros.push_back(macro.name + macro.value.value_or("-"));
  EXPECT_EQ(macros, (Strings{"B2", "A1", "A-"}));
}

TEST(CudaCall, HasTheArchitecturesThatThrustSees) {
  const auto list = [](const std::string& flags, int major = 12) {
    const auto archs = settings_in("nvcc k.cu " + flags).arch_list(Version{major, 0});
    return join({archs.begin(), archs.end()}, ",");
  };
  EXPECT_EQ(list("-arch=sm_80 -arch=sm_90a"), "90");
  EXPECT_EQ(list("-gencode arch=compute_80,code=[sm_80,sm_86]"), "80");
  EXPECT_EQ(list("-arch compute_75 -code sm_86 --generate-code=code=sm_90,arch=compute_90"),
            "75,90");
  EXPECT_EQ(list(""), "52");
  EXPECT_EQ(list("", 13), "75");
}

TEST(CudaCall, KnowsItsCompiler) {
  EXPECT_EQ(settings_in("clang++ -xcuda k.cpp").compiler, CallCompiler::clang_cuda);
  EXPECT_EQ(settings_in("clang++ -x c++ k.cu").compiler, CallCompiler::host);
  for (const char* line : {"/k/nvcc_wrapper k.cpp", "g++ -DKOKKOS_DEPENDENCE -arch=sm_80 k.cpp"}) {
    EXPECT_EQ(settings_in(line).compiler, CallCompiler::nvcc);
    EXPECT_EQ(compiles_in(line).at(0).language, SourceLanguage::cuda);
  }
  EXPECT_EQ(tool_calls_in({"mpicxx", "-cxx=/k/nvcc_wrapper"}, "/").at(0).program, "mpicxx");
}

TEST(PastedLines, OfAHostCompilerKeepTheirMeaning) {
  const auto build = [](const std::string& line) {
    return parse_build_lines("nvcc -c k.cu\n" + line, "/p").build();
  };
  EXPECT_TRUE(has(build("gcc k.o").links.at(0).flags, "-Xcompiler=-nodefaultlibs"));
  EXPECT_FALSE(has(build("g++ k.o").links.at(0).flags, "-Xcompiler=-nodefaultlibs"));
  EXPECT_TRUE(mentions_text(error_of([&] { build("gcc -fopenmp k.o"); }), "the C++ library"));
  EXPECT_EQ(build("g++ -DP=a,b -Wp,-MD,/p/m.d -c m.c").sources.at(1).flags,
            (Strings{R"(-DP=a\,b)", "-x", "c++"}));
}

TEST(PastedLines, NameAFileThatTheyWouldWriteElsewhere) {
  const NvccCommand command = parse_nvcc_arguments({"-time", "/p/t.csv", "-future", "3"}, "/p");
  EXPECT_EQ(command.options, (Options{{"-future", "3"}}));
  EXPECT_TRUE(mentions_text(command.notes.at(0), "-time /p/t.csv is left out"));
}

}  // namespace curepro
