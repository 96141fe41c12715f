#include "unit/workflow/fake_machine.hpp"
#include "workflow/bisect/bisect.hpp"
#include "workflow/bisect/command_prober.hpp"
#include "workflow/bisect/culprit_case.hpp"
#include "workflow/project/whole_build.hpp"

namespace curepro {
namespace {

/// A user's command on CUDA 12.1, 12.2 and 12.4.
struct BisectingACommand : testing::Test, FakeCommand {
  BisectingACommand() {
    for (const char* nvcc : {"12.1.105", "12.2.140", "12.4.131"})
      machine->add(nvcc, Behaviour::correct);
  }

  /// `does` gets the toolkit's minor version and the number of its run, from 1.
  std::string findings(const std::function<CommandRun(int, int)>& does,
                       const BisectOptions& options = {Range(">=12.1.105 <=12.4.131")}) {
    std::map<int, int> runs;
    machine->command = [&](const CommandOrder& order) {
      const int minor = order.toolchain.toolkit->version.nvcc.minor;
      return does(minor, ++runs[minor]);
    };
    CommandProber prober(context, {{"nvcc"}});
    result = bisect(context, prober, options);
    Strings found;
    for (const Stop& stop : result.history) {
      if (!stop.toolchain.empty()) found.push_back(name_of(stop.evidence->finding));
    }
    return join(found, " ");
  }
  int status() const { return coverage_of(result).status().code(); }

  static CommandRun built(int status, const std::string& output = "") {
    return {exited(Phase::compile, status, output), {.compiled = {"/p/a.cu"}}};
  }

  Bisection result;
};

TEST_F(BisectingACommand, OneThatFailsNowAndThenGivesNoTransition) {
  EXPECT_EQ(
      findings([](int minor, int run) { return built(run % 4 == (minor == 1 ? 1 : 0) ? 1 : 0); }),
      "bug bug bug");
}

TEST_F(BisectingACommand, OneThatPassesOnlyOnceIsNoBug) {
  const auto once = [](int minor, int run) {
    return run > 1 ? built(1, "mkdir: error: File exists") : built(minor == 1 ? 0 : 2);
  };
  EXPECT_EQ(findings(once), "correct bug bug");
  EXPECT_EQ(status(), 0);
}

TEST_F(BisectingACommand, EachToolkitHasToCompileOnceWhatAnotherHasLeft) {
  const Scratch tree;
  write_file(tree.path() / "b.o", "");
  const auto make = [&](int minor, int run) {
    CommandRun made = built(0);
    if (minor == 2 || run > 1) return made;
    made.use.compiled.insert("/p/b.cu");
    made.use.made[tree.path() / "b.o"] = "/p/b.cu";
    return made;
  };
  EXPECT_EQ(findings(make), "correct unknown correct");
  EXPECT_EQ(status(), 77);
}

TEST_F(BisectingACommand, AnUpgradeDoesNotPassOnANewErrorThatAPipeHides) {
  const auto with_errors_from = [&](int minor) {
    machine->command = [&](const CommandOrder& order) {
      const bool prints = order.toolchain.toolkit->version.nvcc.minor >= minor;
      return built(0, prints ? "a.cu(3): error: expected a \";\"\n" : "");
    };
    const Axes ends{.toolkits = {machine->here[0], machine->here[1]}};
    return compare_command(context, {.argv = {"nvcc"}, .host = "g++"}, ends).to;
  };
  EXPECT_EQ(with_errors_from(1), BuildState::builds);
  EXPECT_EQ(with_errors_from(2), BuildState::unjudged);
  EXPECT_EQ(with_errors_from(4), BuildState::builds);
}

TEST_F(BisectingACommand, ItExitsZeroOnlyIfNothingLeftOutCouldChangeTheAnswer) {
  const auto with_middle = [&](const CommandRun& middle) {
    findings([&](int minor, int) { return minor == 2 ? middle : built(minor == 4 ? 1 : 0); });
    EXPECT_EQ(result.transitions.size(), 1U);
    return status();
  };
  EXPECT_EQ(with_middle(built(0)), 0);
  EXPECT_EQ(with_middle(built(125)), 0);
  EXPECT_EQ(with_middle({exited(Phase::compile, 0)}), 77);

  const auto passing_in = [&](const BisectOptions& options) {
    findings([](int, int) { return built(0); }, options);
    return status();
  };
  EXPECT_EQ(passing_in({Range(">=12.1.105 <=12.4.131")}), 0);
  EXPECT_EQ(passing_in({Range(">=12.1.105 <=13.0")}), 77);
  EXPECT_EQ(passing_in({Range(">=12.1.105 <=13.0"), true}), 0);
  EXPECT_EQ(passing_in({Range("12.1"), true}), 77);
}

TEST(CulpritCase, GetsWhatEachOfItsSourcesNeedsToCompile) {
  const Scratch tree;
  write_file(tree.path() / "a.cu", "");
  write_file(tree.path() / "m.cu", "int main() {}");
  const auto seen = [&](const char* name, const Strings& flags) {
    return SeenCompile{tree.path() / name, tree.path() / name, "/p", flags};
  };
  Culprits result;
  offer_a_case({.sources = {seen("m.cu", {"-DA=2", "-DB", "-Itests", "-Iinc", "-O0"}),
                            seen("a.cu", {"-DA=1", "-Iinc", "-G"})},
                .culprits = {1}},
               result);
  EXPECT_TRUE(result.new_command.ends_with(" --run -- -DA=1 -I /p/inc -G -DB -I /p/tests"))
      << result.new_command;
}

}  // namespace
}  // namespace curepro
