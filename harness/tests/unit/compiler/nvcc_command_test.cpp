
#include "compiler/pasted_build.hpp"
#include "judge/signature.hpp"
#include "unit/support.hpp"
#include "util/os/scratch.hpp"
#include "util/shell.hpp"

namespace curepro {

TEST(NvccCommand, TakesALineFromABuildLog) {
  const Scratch folder;
  write_file(folder.path() / "includes.rsp", "-I\"my dir\" -isystem=/opt/x");
  const NvccCommand command = parse_nvcc_command(
      shell_split("ccache /usr/local/cuda/bin/nvcc -forward-unknown-to-host-compiler "
                  "-ccbin=/usr/bin/clang++-14 -D A=1 --options-file includes.rsp "
                  "-gencode arch=compute_80,code=sm_80 -Xcompiler -o -lineinfo -std c++17 -t4 -MD "
                  "-MT k.o -MF k.o.d -x cu -dc ../k.cu -o k.o -lm && true"),
      folder.path());
  EXPECT_EQ(replace_all(shell_join(command.flags()), folder.path().native(), "/here"),
            "-forward-unknown-to-host-compiler -DA=1 -I '/here/my dir' -isystem /opt/x -gencode "
            "arch=compute_80,code=sm_80 -Xcompiler -o "
            "-lineinfo -std c++17 --threads=4 -x cu -rdc=true");
  EXPECT_EQ(command.sources, Paths{folder.path().parent_path() / "k.cu"});
  EXPECT_EQ(command.link_flags, Strings{"-lm"});
  EXPECT_EQ(command.emit, Emit::object);
  EXPECT_EQ(command.host, "/usr/bin/clang++-14");
}

TEST(NvccCommand, LetsNoToolWriteItsOutputElsewhere) {
  const NvccCommand command =
      parse_nvcc_command({"nvcc -Xlinker -o,/p/app,-s -Xptxas=--output-file=../k -o /p/out"}, "/");
  EXPECT_EQ(command.flags(), (Strings{"-Xlinker", "-s"}));
  EXPECT_EQ(command.output, "/p/out");
}

TEST(NvccCommand, ReadsEachWayToNameAnArchitecture) {
  EXPECT_EQ(parse_nvcc_command({"--gpu-architecture", "sm_90a"}, "/").arch, "sm_90a");
  EXPECT_EQ(parse_nvcc_command({"nvcc -arch=native -G"}, "/").arch, "gpu");
  EXPECT_EQ(parse_nvcc_command({"-arch=compute_80", "-code=sm_86"}, "/").flags(),
            Strings{"-gencode=arch=compute_80,code=[sm_86]"});
  EXPECT_TRUE(mentions_text(error_of([] { parse_nvcc_command({"-I"}, "/"); }), "lacks its value"));
}

TEST(NvccCommand, LosesNoArchitectureOfALine) {
  const auto flags = [](const char* line) {
    return join(parse_nvcc_command({line}, "/").flags(), " ");
  };
  EXPECT_EQ(flags("nvcc -arch=sm_90 -gencode=arch=compute_80,code=sm_80"),
            "-gencode=arch=compute_80,code=sm_80 -gencode=arch=compute_90,code=[sm_90,compute_90]");
  EXPECT_EQ(flags("nvcc -arch all-major"), "-arch=all-major");
  EXPECT_EQ(flags("nvcc -arch=lto_80"), "-gencode=arch=compute_80,code=[lto_80]");
  EXPECT_TRUE(mentions_text(parse_nvcc_command({"nvcc -G"}, "/").notes.at(0), "gets sm_80"));
}

TEST(NvccCommand, FindsPathsAsTheBuildWould) {
  const NvccCommand command =
      parse_nvcc_command({"cd out && env A=1 /opt/nvcc-12.2 -I../inc -Xcompiler=-Wall,-Igen "
                          "-include cstdint -x cu -c k.cuh 2>&1 | tee log"},
                         "/p");
  EXPECT_EQ(join(command.flags(), " "),
            "-I /p/out/gen -I /p/inc -Xcompiler -Wall -include cstdint -x cu");
  EXPECT_EQ(command.sources, Paths{"/p/out/k.cuh"});
  EXPECT_EQ(parse_nvcc_command({"cd nvcc-12.4 && nvcc -G"}, "/").flags(), Strings{"-G"});
  EXPECT_TRUE(mentions_text(error_of([] { parse_nvcc_command({"nvcc -cuda k.cu"}, "/"); }),
                            "cannot be checked"));
}

TEST(Signature, OfAProgramIsNoLineThatItAlwaysPrints) {
  const auto pattern = [](const char* output, const char* healthy) {
    return signature_of(exited(Phase::run, 1, output), healthy).pattern;
  };
  EXPECT_EQ(pattern("max error: 0.5\ngot 2\ndone\n", "max error: 0\ndone\n"), R"(got \S+)");
  EXPECT_EQ(pattern("FAILED: alpha\n1 of 2 ok\n", ""), "FAILED: alpha");
  EXPECT_EQ(pattern("max error: 0.5\n", "max error: 0\n"), R"(max error: \S+)");
}

TEST(Signature, FitsALongIndentedLine) {
  const std::string output = "first\n  " + std::string(200, 'x');
  EXPECT_TRUE(Pattern(signature_of(exited(Phase::compile, 1, output)).pattern).found_in(output));
}

TEST(Signature, IsFreeOfPathsLinesAndTemporaryNames) {
  const std::vector<std::pair<std::string, std::string>> alike{
      {"/a/b.cu(12): error: expected a \"{\"", "c d.cu(7): error: expected a \"{\""},
      {"x.cu:3:14: error: 'f' has incomplete type", "/y/z.h:9:1: error: 'f' has incomplete type"},
      {"tmpxft_01_0-6_a.cudafe1.cpp:(.text+0x1a): undefined reference to `f()'",
       "b.cpp:(.text.main+0x2): undefined reference to `f()'"},
      {"nvlink error   : Size doesn't match in 'a.o', first in '/tmp/b.o'",
       "nvlink error   : Size doesn't match in 'q/c.o', first in 'd.o'"},
      {"a.cu(1): internal error: assertion failed at: \"il.c\", line 12 in f",
       "b.cu(2): internal error: assertion failed at: \"il.c\", line 99 in f"}};
  for (const auto& [one, other] : alike) {
    const Signature signature = signature_of(exited(Phase::compile, 1, "note\n" + one + "\n"));
    EXPECT_TRUE(signature.same_failure(signature_of(exited(Phase::compile, 2, other))))
        << signature.pattern;
    EXPECT_TRUE(Pattern(signature.pattern).found_in(other)) << signature.pattern;
    EXPECT_FALSE(Pattern(signature.pattern).found_in("a.cu(1): error: something else"))
        << signature.pattern;
  }
}

TEST(NvccCommand, DropsNothingOfALineWithoutAWord) {
  const NvccCommand command = parse_nvcc_command(
      shell_split("NVCC_PREPEND_FLAGS=-DFIRST NVCC_APPEND_FLAGS='-G -DLAST' PTXAS_FLAGS=-O0 nvcc "
                  "-arch=sm_80 -t 2 -ldir dev -ltorch a.cu"),
      "/here");
  EXPECT_EQ(shell_join(command.flags()), "-DFIRST --threads=2 -ldir=/here/dev -G -DLAST");
  EXPECT_EQ(command.link_flags, Strings{"-ltorch"});
  EXPECT_TRUE(mentions_text(join(command.notes, "\n"), "PTXAS_FLAGS= is left out"));
}

TEST(PastedLines, OfBazelAndVisualStudioSayWhatIsLeftOut) {
  const NvccCommand bazel = parse_build_lines(
      "SUBCOMMAND: # //:k\n(cd /src && \\\n  exec env - \\\n    PATH=/bin \\\n  /cuda/bin/nvcc "
      "-arch=sm_80 -Iinc -c k.cu -o out/k.o)\n"
      "sed -i s/a/b/ k.cu\n",
      "/");
  EXPECT_EQ(bazel.sources, Paths{"/src/k.cu"});
  EXPECT_EQ(bazel.flags(), (Strings{"-I", "/src/inc"}));
  EXPECT_EQ(bazel.notes, Strings{"left out: sed -i s/a/b/ k.cu"});

  const NvccCommand studio = parse_build_lines(
      R"(1>D:\p\out>"C:\CUDA\bin\nvcc.exe" -ccbin "C:\VC\x64" -ID:\p\inc -IE:\sdk -DWIN32 -D"A=\"b\"" )"
      R"(-arch=sm_86 -Xcompiler "/W3 /MD" --compile -o x64\k.obj "D:\p\k.cu")",
      "/here");
  EXPECT_EQ(studio.sources, Paths{"/here/k.cu"});
  EXPECT_EQ(join(studio.flags(), " "), R"(-I /here/inc -DA="b")");
  EXPECT_EQ(studio.arch, "sm_86");
  for (const char* part : {"-ccbin", "E:/sdk", "-DWIN32", "/W3 /MD"})
    EXPECT_TRUE(mentions_text(studio.notes.at(0), part));
}

TEST(PastedLines, KeepEachCallsOwnFlags) {
  const Build build =
      parse_build_lines(
          "nvcc -O2 -arch=sm_80 -DA -c a.cu\nnvcc -O2 -arch=sm_90 -c a.cu -o b/a.o\n"
          "nvcc -O2 -arch=sm_80 b/a.o a.o /opt/x.a -lm -o app",
          "/p")
          .build();
  EXPECT_EQ(build.flags, Strings{"-O2"});
  EXPECT_EQ(build.sources.at(0).flags, Strings{"-DA"});
  EXPECT_EQ(build.sources.at(1).arch, "sm_90");
  EXPECT_EQ(build.links.at(0).inputs, (Strings{"a-2.o", "a.o"}));
  EXPECT_EQ(build.links.at(0).flags, (Strings{"/opt/x.a", "-lm"}));
}

TEST(PastedLines, ThatNoCaseCanHoldAreRefusedByName) {
  const std::vector<std::pair<std::string, std::string>> refused{
      {"nvcc -c a.cu\nnvcc -O3 -c a.cu -o b.o\ncmp a.o b.o", "two like compiles"},
      {"nvcc -c a.cu\nar rc x.a a.o old.o", "old.o goes into x.a"},
      {"nvcc -ptx a.cu\nnvcc -c b.cu", "one kind of output"},
      {"nvcc -ccbin g++-91 -c a.cu\nnvcc -ccbin g++-92 -c b.cu", "two host compilers"},
      {"nvcc -c a.cu\ng++ -Wl,--whole-archive a.o", "--whole-archive cannot be mapped"},
      {"clang++ -x cuda -c a.cu", "bisect -- COMMAND"},
      {"nvlink a.o", "nvlink cannot be mapped"},
      {"make all", "no line calls nvcc"}};
  for (const auto& lines : refused)
    EXPECT_TRUE(
        mentions_text(error_of([&] { parse_build_lines(lines.first, "/p"); }), lines.second));
}

}  // namespace curepro
