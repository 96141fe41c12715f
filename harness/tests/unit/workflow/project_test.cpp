#include "workflow/project/project.hpp"

#include "compiler/entry_reader.hpp"
#include "report/project.hpp"
#include "unit/support.hpp"
#include "util/os/scratch.hpp"
#include "util/shell.hpp"
#include "workflow/project/unlisted_sources.hpp"

namespace curepro {
namespace {

class AProject : public testing::Test {
 protected:
  void add(const Strings& files) const {
    for (const std::string& file : files) write_files(top, {{file, {""}}});
  }
  DatabaseEntry entry(const std::string& file, const std::string& compiler = "nvcc") const {
    return {top, top / file, shell_split(compiler + " -c " + file)};
  }
  BuildEntry runnable(const std::string& compiler) const {
    add({"k.cpp"});
    Wrappers wrappers;
    return runnable_entry(entry("k.cpp", compiler), wrappers).value();
  }
  Strings unlisted(const fs::path& database, const std::vector<DatabaseEntry>& entries) const {
    Strings names;
    for (const fs::path& file : unlisted_sources(top / database, entries))
      names.push_back(file.lexically_relative(top));
    return names;
  }

  Scratch scratch;
  fs::path top = real_path(scratch.path());
};

TEST_F(AProject, EntryLosesEachFlagThatWrites) {
  write_file(top / "host.rsp", "-MD -MF k.d");
  for (const char* flags :
       {"--keep --keep-dir=d -odir d -o k.o --time t", "--generate-dependencies-with-compile -MF d",
        "-Xcompiler -MD -Xcompiler -MF -Xcompiler d", "--compiler-options=-save-temps=cwd",
        "-Xcompiler @host.rsp", "-Xptxas -o,k -Xcudafe --list,k", "--clean-targets -run",
        "-Wp,-MMD,k.d -Wa,-adhln=k.lst -Xassembler --MD -Xassembler k.d -fdump-tree-all=k"})
    EXPECT_EQ(runnable(std::string("nvcc ") + flags).arguments, (Strings{"-c", "k.cpp"})) << flags;
  EXPECT_EQ(runnable("PTXAS_FLAGS='-O1 -o k' DEPENDENCIES_OUTPUT=d nvcc").variables,
            (Environment{{"PTXAS_FLAGS", "-O1"}}));
}

TEST_F(AProject, EntryKeepsAllElse) {
  EXPECT_EQ(shell_join(runnable("nvcc -D B=b.cuh -future 1 other/k.cpp x.o -Xptxas -v").arguments),
            "-D B=b.cuh -future 1 -Xptxas -v -c k.cpp");
}

TEST_F(AProject, EntrySearchesAnotherCudaLastHoweverItIsNamed) {
  add({"cuda/cuda_runtime.h"});
  for (const char* flags : {"--include-path cuda", "-Xcompiler -isystem,cuda"}) {
    const BuildEntry made = runnable(std::string("nvcc ") + flags);
    EXPECT_EQ(made.arguments, (Strings{"-c", "k.cpp"}));
    EXPECT_EQ(made.other_cuda_folders, Strings{top / "cuda"});
  }
}

TEST_F(AProject, NamesTheSourcesThatNoEntryReaches) {
  add({"Makefile", "src/part.cu", "kernels/custom.cu", ".cache/a.cu", "old/CMakeCache.txt",
       "old/b.cu", "venv/pyvenv.cfg", "venv/lib/c.cu"});
  write_file(top / "src/all.cu", "#include \"part.cu\"\n// #include \"../kernels/custom.cu\"\n");
  EXPECT_EQ(unlisted("out/compile_commands.json", {entry("src/all.cu")}),
            Strings{"kernels/custom.cu"});
}

TEST_F(AProject, IsWhereCMakeSaysItIs) {
  add({"p/src/a.cpp", "p/custom.cu", "beside/other.cu", "p/build/_deps/d.cu"});
  write_file(top / "p/build/CMakeCache.txt",
             "CMAKE_HOME_DIRECTORY:INTERNAL=" + (top / "p").string());
  EXPECT_EQ(unlisted("p/build", {entry("p/src/a.cpp")}), Strings{"p/custom.cu"});
}

TEST(ProjectCount, SaysWhatWasJudgedAndGivesTheStatus) {
  ProjectChanges changes{.entries = 1,
                         .files = {{"a.cu", "", BuildState::fails, BuildState::builds}}};
  EXPECT_EQ(coverage_of(changes).status().code(), 0);
  EXPECT_TRUE(mentions_text(project_count(changes), "1 of those that build fails with the first"));

  changes.files.push_back({.file = "custom.cu", .reason = "no entry"});
  changes.unlisted = 1;
  EXPECT_EQ(coverage_of(changes).gaps().at(0).input, "custom.cu");
  EXPECT_TRUE(
      mentions_text(project_count(changes), "1 uses CUDA\n1 of 2 files judged, 1 left out"));

  changes.files[1].accepted = true;
  EXPECT_EQ(coverage_of(changes).status().code(), 0);
  changes.files.erase(changes.files.begin());
  EXPECT_EQ(coverage_of(changes).status().code(), 77);
}

}  // namespace
}  // namespace curepro
