#include "unit/workflow/fake_machine.hpp"
#include "workflow/author/new.hpp"
#include "workflow/author/nvrtc_program.hpp"

namespace curepro {
namespace {

/// Its NVRTCs do with the user's kernel as `compile` says, and compile the control's.
class NvrtcMachine : public FakeMachine {
 public:
  std::optional<Obstacle> get_library(const Toolkit& /*toolkit*/, const std::string& /*name*/,
                                      Extent /*extent*/) override {
    return {};
  }
  StepResult run(const Trial& trial, const Step& step, const Files& /*inputs*/,
                 const Environment& /*passed*/, const RunSite& /*site*/) override {
    if (!contains(join(step.argv, " "), "k.cu")) return exited(step.phase, 0);
    return compile(trial.toolchain.toolkit->version.nvcc.minor, step.argv);
  }

  std::function<StepResult(int minor, const Strings& words)> compile;
};

struct KernelAuthor {
  KernelAuthor() {
    for (const char* build : {"12.1.105", "12.2.140"}) machine->add(build, Behaviour::correct);
    write("k.cu", "extern \"C\" __global__ void k() {}");
  }

  void write(const std::string& name, const std::string& text) const {
    write_files(work.path(), {{name, {text}}});
  }
  NvrtcCall call(const Strings& words = {}, const Strings& instantiations = {}) const {
    return parse_nvrtc_call({"k.cu"}, words, instantiations, work.path());
  }
  std::string arguments(const Strings& words) const {
    const NvrtcCall parsed = call(words);
    return replace_all(join(nvrtc_program_arguments(parsed.command, parsed.needs), " "),
                       work.path().native() + "/", "");
  }
  std::vector<Sample> try_it() {
    const Axes axes{.subjects = {nvrtc_case_in_place(call(), {})}, .toolkits = machine->here};
    return try_cells(context, cells_here(context, axes), TryUpTo::run);
  }
  CasePtr make(const Strings& words = {}) {
    const NvrtcCall parsed = call(words);
    const NewCase wanted{OutputFolder(work.path() / "made"), parsed.command, parsed};
    make_case(context, wanted, machine->here, [](auto&) {});
    return read_case(wanted.folder.path());
  }

  Scratch work;
  std::shared_ptr<NvrtcMachine> machine = std::make_shared<NvrtcMachine>();
  Context context{{}, {}, machine, machine};
};

}  // namespace

TEST(NvrtcCall, GivesEachOptionInOneWordAndSplitsNoList) {
  const KernelAuthor author;
  author.write("inc/a.h", "");
  EXPECT_EQ(author.arguments({"-std", "c++17", "-D", "N=a,b", "--define-macro=M", "-default-device",
                              "--include-path", "inc", "--pre-include=inc/a.h"}),
            "k.cu -std=c++17 -DN=a,b -DM -default-device -Iinc -include=inc/a.h");
  EXPECT_EQ(author.arguments({"--gpu-architecture=compute_90"}), "k.cu --stop-at-ptx");
  EXPECT_EQ(author.call({"-arch", "compute_90"}).command.arch, "sm_90");
}

TEST(NvrtcCall, LeavesOutWhatWritesAFile) {
  const KernelAuthor author;
  const Strings writing{"--pch", "-create-pch=k.pch", "--pch-dir=.", "-time=t.csv"};
  EXPECT_EQ(author.arguments(writing), "k.cu");
  EXPECT_EQ(author.call(writing).command.notes.size(), writing.size());
}

TEST(NvrtcCall, RefusesWhatIsNoBareKernel) {
  const KernelAuthor author;
  const auto refusal = [&](const std::string& text) {
    author.write("k.cu", text);
    return error_of([&] { author.call(); });
  };
  EXPECT_TRUE(mentions_text(refusal("import cupy\n"), "k.cu is Python"));
  EXPECT_TRUE(mentions_text(refusal({"\xff\xfe_\0", 4}), "k.cu: it is UTF-16"));
  EXPECT_EQ(refusal("// For cupy.RawKernel(code, 'k').\n"), "no error");
  EXPECT_TRUE(mentions_text(error_of([&] { author.call({"('-DN=1',)"}); }), "neither a source"));
}

TEST(NvrtcCall, FindsTheUsersHeadersAndTheLibrariesThatTheyNeed) {
  const KernelAuthor author;
  EXPECT_FALSE(author.call().needs.cuda_headers);
  author.write("k.cu", "#ifdef SOME\n#include <own/a.h>\n#endif\n");
  author.write("inc/own/a.h", "#include \"b.h\"\n");
  author.write("inc/own/b.h", "#include \"a.h\"\n#include <curand_kernel.h>\n");
  author.write("inc/unused.h", "");
  const NvrtcCall call = author.call({"-Iinc"});
  EXPECT_EQ(call.files.size(), 3U);
  EXPECT_TRUE(call.needs.cuda_headers);
  EXPECT_EQ(call.needs.library_headers, Strings{"curand.h"});
}

TEST(NvrtcCall, GivesCupysHeadersWhatCupyDoes) {
  const KernelAuthor author;
  author.write("k.cu", "#include <cupy/complex.cuh>\n");
  EXPECT_TRUE(mentions_text(error_of([&] { author.call(); }), "cupy/_core/include"));
  author.write("inc/cupy/complex.cuh", "#include <thrust/complex.h>\n");
  author.write("inc/cupy/_cccl/thrust/thrust/complex.h", "");
  EXPECT_EQ(author.arguments({"-Iinc"}), "k.cu -Iinc -Iinc/cupy/_cccl/thrust -default-device");
}

TEST(TryNvrtc, IsNotGreenWhereNoKernelWasCompiled) {
  KernelAuthor author;
  author.machine->compile = [](int minor, const Strings&) {
    return minor == 1 ? exited(Phase::run, 2, "no kernel is compiled") : exited(Phase::run, 0);
  };
  const std::vector<Sample> samples = author.try_it();
  EXPECT_EQ(samples[0].unjudged, "no kernel is compiled");
  EXPECT_EQ(samples[1].text(), "compiles with NVRTC");
  EXPECT_EQ(coverage_of(samples).count(), "1 of 2 toolchains judged, 1 left out");
}

TEST(TryNvrtc, NamesACrashAsNvrtcs) {
  KernelAuthor author;
  author.machine->compile = [](int, const Strings&) {
    StepResult crash = exited(Phase::run, 0);
    crash.exit.reset();
    crash.signal = SIGSEGV;
    return crash;
  };
  EXPECT_EQ(author.try_it()[0].text(), "NVRTC dies of SIGSEGV");
  EXPECT_EQ(author.make()->kind, Kind::compiler_bug);
}

TEST(NewNvrtc, DropsAnOptionOfNvrtcForItsWorkaround) {
  KernelAuthor author;
  author.machine->compile = [](int minor, const Strings& words) {
    return minor == 1 && has(words, "-G") ? exited(Phase::run, 1, "k.cu(1): error: it broke\n")
                                          : exited(Phase::run, 0);
  };
  const CasePtr made = author.make({"-G", "-DN=1"});
  EXPECT_EQ(made->reproducer.symptoms.at(0).versions.str(), "<=12.1");
  EXPECT_EQ(made->reproducer.needs.libraries, Strings{"nvrtc"});
  EXPECT_EQ(made->variants.at(0).run.args, (Strings{"k.cu", "-DN=1"}));
}

TEST(NewNvrtc, TakesNoMistakeForABug) {
  for (const char* message : {"nvrtc: error: unrecognized option -O9 found\n",
                              "k.cu(1): catastrophic error: cannot open source file \"a.h\"\n"}) {
    KernelAuthor author;
    author.machine->compile = [&](int, const Strings&) { return exited(Phase::run, 1, message); };
    EXPECT_TRUE(mentions_text(error_of([&] { author.make(); }), "a mistake in the sources"));
  }
}

}  // namespace curepro
