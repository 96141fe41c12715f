#include "suite/in_place.hpp"
#include "unit/workflow/fake_machine.hpp"
#include "workflow/author/new.hpp"
#include "workflow/author/reduce.hpp"
#include "workflow/author/update.hpp"

namespace curepro {
namespace {

/// `new` and `try` of one source on a fake machine.
struct Author : FakeCommand {
  Author() { write_file(work.path() / "a.cu", "int main() {}"); }

  NewCase request(Emit emit = Emit::program) const {
    return {OutputFolder(work.path() / "made"), {.sources = {work.path() / "a.cu"}, .emit = emit}};
  }
  CasePtr make(const NewCase& wanted) {
    make_case(context, wanted, machine->here, [](auto&) {});
    return read_case(wanted.folder.path());
  }
  Coverage try_it(const std::string& arch = "") {
    const Subject subject = case_in_place("a", request().command, false, {});
    const Axes axes{.subjects = {subject}, .toolkits = machine->here, .archs = {arch}};
    return coverage_of(try_cells(context, cells_here(context, axes), TryUpTo::run));
  }
  void limit_archs(size_t toolkit, const Strings& archs) {
    Toolkit limited = *machine->here.at(toolkit);
    limited.archs = archs;
    machine->here[toolkit] = std::make_shared<Toolkit>(limited);
  }

  Scratch work;
};

std::string ranges_of(const Case& owner) {
  Strings ranges;
  for (const Symptom& symptom : owner.reproducer.symptoms)
    ranges.push_back(symptom.name + " " + symptom.versions.str());
  for (const Skip& skip : owner.skips) ranges.push_back("skip " + skip.versions.str());
  return join(ranges, ", ");
}

/// Its programs print WRONG with 12.1 if the source has `bug`. They have a memory error, which
/// only ASan sees, unless it has `guard`. For initcheck, it also needs `fill`.
class SanitizingMachine : public FakeMachine {
 public:
  StepResult run(const Trial& trial, const Step& step, const Files& /*inputs*/,
                 const Environment& /*passed*/, const RunSite& /*site*/) override {
    if (trial.variant->is_trivial) return exited(step.phase, 0);
    const std::string& source = trial.owner->files.at("a.cu").content;
    if (step.env.contains("ASAN_OPTIONS") && !contains(source, "guard"))
      return exited(step.phase, 86, "ERROR: AddressSanitizer: heap-buffer-overflow on address");
    if (has(step.argv, "initcheck") && !contains(source, "fill"))
      return exited(step.phase, 86, "========= Uninitialized __global__ memory read");
    const bool is_wrong = contains(source, "bug") && trial.variant->name != "w" &&
                          trial.toolchain.toolkit->version.nvcc.minor == 1;
    return exited(step.phase, 0, is_wrong ? "WRONG" : "");
  }
};

/// The source afterwards, or why it was left alone.
std::string reduced(const std::string& source, const std::vector<const char*>& builds,
                    const std::string& workaround_flag = "-O1", bool gpu = false) {
  const auto machine = std::make_shared<SanitizingMachine>();
  for (const char* build : builds) machine->add(build, Behaviour::correct);
  machine->gpus.cuda = {12, 9};
  machine->gpus.gpus.emplace_back().arch = "sm_90";
  Context context({}, {}, machine, machine);
  const Scratch folder;
  const std::string toml = fmt::format(
      "format = 1\nbuild.sources = ['a.cu']\nrun.gpu = {}\n"
      "symptom = [{{ versions = '12.1', step = 'run', output = 'WRONG' }}]\n"
      "variant = [{{ name = 'w', role = 'workaround', build.extra_flags = ['{}'] }}]\n",
      gpu, workaround_flag);
  write_files(folder.path(), {{"case.toml", {toml}}, {"a.cu", {source}}});
  const ReduceGoal goal =
      find_reduce_goal(context, subjects_of(read_case(folder.path()))[0], machine->here);
  const Reduction result = reduce_case(context, goal, machine->here, 0);
  return result.objection.empty() ? read_file(folder.path() / "a.cu") : result.objection;
}

}  // namespace

TEST(Try, IsGreenOnlyIfEveryToolkitThatHasTheArchitectureWasJudged) {
  Author author;
  for (const char* build : {"12.1.105", "12.9.86", "13.0.88"})
    author.machine->add(build, Behaviour::correct);
  author.limit_archs(0, {"sm_70"});
  author.limit_archs(2, {"sm_100"});
  EXPECT_EQ(author.try_it("sm_100").count(), "2 of 3 toolchains judged, 1 accepted");
  EXPECT_EQ(author.try_it("sm_100").status().code(), 0);
  EXPECT_EQ(author.try_it("sm_70").status().code(), 77);
}

TEST(New, TakesAcceptanceForTheSymptomWhereTheGoodToolkitRejects) {
  Author author;
  author.machine->add("12.1.105", Behaviour::crash);
  author.machine->add("12.8.93", Behaviour::other_error);
  author.machine->add("12.9.86", Behaviour::correct);
  NewCase request = author.request();
  request.good = author.machine->here[0];
  EXPECT_TRUE(mentions_text(error_of([&] { author.make(request); }), "does not reject"));
  request.good = author.machine->here[1];
  const CasePtr made = author.make(request);
  EXPECT_EQ(ranges_of(*made), "cicc-sigsegv <=12.1, compile-accepted >=12.9");
  EXPECT_EQ(made->kind, Kind::compiler_bug);
  EXPECT_EQ(verdicts_of(author.run(subjects_of(made)[0])), "reproduced clean reproduced");
}

TEST(New, KeepsAShortTimeoutOnlyForTheStepThatHangs) {
  const auto limits = [](double timeout, const std::vector<Phase>& hanging) {
    Draft draft{.command = {.sources = {"a.cu"}, .emit = Emit::program}, .timeout = timeout};
    for (const Phase step : hanging)
      draft.symptoms.push_back({{.step = step, .limit = LimitKind::time}, "*"});
    const Variant row = parse_case("x", draft.toml(), {{"a.cu", {}}})->reproducer;
    return std::pair(row.build.limits.seconds, row.run.limits.seconds);
  };
  EXPECT_EQ(limits(2.5, {}), std::pair(2.5, 2.5));
  EXPECT_EQ(limits(2.5, {Phase::run}), std::pair(300.0, 2.5));
  EXPECT_EQ(limits(2.5, {Phase::link}), std::pair(2.5, 60.0));
  EXPECT_EQ(limits(600, {Phase::run}), std::pair(600.0, 600.0));
}

TEST(New, WithNoGpuWritesACaseThatUpdateCompletes) {
  Author author;
  author.machine->add("12.0.76", Behaviour::other_error);
  author.machine->add("12.1.105", Behaviour::correct);
  author.machine->add("12.4.131", Behaviour::wrong_result);
  author.machine->add("13.0.88", Behaviour::correct);
  NewCase request = author.request();
  request.gpu = true;
  const CasePtr made = author.make(request);
  EXPECT_EQ(made->kind, Kind::compiler_bug);
  EXPECT_EQ(ranges_of(*made), "skip <=12.0");
  EXPECT_TRUE(made->reproducer.measured.empty());

  author.machine->gpus.cuda = {12, 9};
  author.machine->gpus.gpus.emplace_back().arch = "sm_90";
  CaseEditor editor(*made);
  const CaseUpdate update = update_case(made, author.run(subjects_of(made)[0]), editor);
  ASSERT_EQ(update.gaps.size(), 1U);
  EXPECT_TRUE(mentions_text(update.gaps[0], "13.0.88 is skipped"));
  const CasePtr completed = parse_case("made", editor.text(), made->files);
  EXPECT_EQ(ranges_of(*completed), "run-error 12.4, skip <=12.0");
  EXPECT_EQ(completed->measured_arch, Strings{"sm_90"});
  EXPECT_EQ(completed->reproducer.measured,
            (std::vector{parse_version("12.1.105"), parse_version("12.4.131")}));
}

TEST(New, WithNoGpuEndsTheRangeOfACrashWhereTheProgramBuilds) {
  Author author;
  author.machine->add("12.1.105", Behaviour::crash);
  author.machine->add("12.4.131", Behaviour::correct);
  NewCase request = author.request();
  request.gpu = true;
  EXPECT_EQ(ranges_of(*author.make(request)), "cicc-sigsegv <=12.1");
}

TEST(Update, MovesNoRangeOverABuildThatWasNotMeasured) {
  const auto updated = [](const char* range, Behaviour of_12_4,
                          const std::vector<Version>& installed) {
    FakeCommand command;
    command.machine->add("12.1.105", Behaviour::crash);
    command.machine->add("12.4.131", of_12_4);
    const CasePtr owner = case_from(fmt::format(
        "build.sources = ['a.cu']\nsymptom = [{{ name = 's', versions = '{}', step = 'compile', "
        "signal = 11 }}]",
        range));
    CaseEditor editor(*owner);
    const CaseUpdate update =
        update_case(owner, command.run(subjects_of(owner)[0]), editor, installed);
    return ranges_of(*parse_case("x", editor.text(), owner->files)) + ", gaps " +
           std::to_string(update.gaps.size());
  };
  EXPECT_EQ(updated("12.0", Behaviour::crash, {}), "s *, gaps 0");
  EXPECT_EQ(updated("12.0", Behaviour::full_disk, {}), "s <=12.1, gaps 1");
  EXPECT_EQ(updated("12.0", Behaviour::crash, {parse_version("12.2.140")}),
            "s <=12.1 || >=12.4, gaps 0");
  EXPECT_EQ(updated("12.2", Behaviour::correct, {parse_version("12.2.140")}), "s <=12.2, gaps 0");
}

TEST(Reduce, KeepsWhatOnlyASanitizerMisses) {
  const std::string left =
      reduced("int spare;\nint guard;\nint bug;\nint main() {}\n", {"12.1.105", "12.2.140"});
  EXPECT_TRUE(contains(left, "guard") && contains(left, "bug") && !contains(left, "spare")) << left;
}

TEST(Reduce, HoldsAGpuProgramToComputeSanitizer) {
  const auto with_tool = [](const char* tool, const std::string& source) {
    setenv("CUREPRO_SANITIZER", tool, 1);
    std::string result = reduced(source, {"12.1.105", "12.2.140"}, "-O1", true);
    unsetenv("CUREPRO_SANITIZER");
    return result;
  };
  const std::string source = "int spare;\nint guard;\nint bug;\nint main() {}\n";
  const std::string left = with_tool("/bin/true", "int fill;\n" + source);
  EXPECT_TRUE(contains(left, "fill") && !contains(left, "spare")) << left;
  EXPECT_TRUE(mentions_text(with_tool("/bin/true", source), "initcheck: Uninitialized __global__"));
  EXPECT_TRUE(mentions_text(with_tool("/no/such", source), "cannot be checked with compute-san"));
}

TEST(Reduce, LeavesAloneWhatItCannotVouchFor) {
  EXPECT_TRUE(mentions_text(
      reduced("int bug;\nint main() {}\n", {"12.1.105", "12.2.140"}),
      "an error of its own, according to ASan and UBSan: AddressSanitizer: heap-buffer-overflow"));
  // A macro chooses other code, so the reproducer's own is never seen to be correct.
  const std::string sound = "int spare;\nint guard;\nint bug;\nint main() {}\n";
  EXPECT_TRUE(
      mentions_text(reduced(sound, {"12.1.105"}, "-DMENDED"), "runs correctly with no toolkit"));
  EXPECT_TRUE(mentions_text(reduced(sound, {"12.1.105"}, "-Xptxas=-O0"), "guard"));
}

}  // namespace curepro
