#include "unit/workflow/fake_machine.hpp"
#include "workflow/bisect/bisect.hpp"
#include "workflow/bisect/command_tests.hpp"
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

/// A suite whose tests fail as `fails` says, given a toolkit's minor version and its run.
struct ComparingASuite : BisectingACommand {
  using Failures = std::map<std::string, bool>;
  void run_as(const std::function<Failures(int, int)>& fails) {
    runs.clear();
    machine->command = [this, fails](const CommandOrder& order) {
      const int minor = order.toolchain.toolkit->version.nvcc.minor;
      CommandRun made = built(0);
      for (const auto& [name, failing] : fails(minor, ++runs[minor])) {
        made.tests[name] = {failing ? TestState::fails : TestState::passes};
        if (failing) made.result.exit = 8;
      }
      return made;
    };
  }

  FileOutcome upgrade(const std::function<Failures(int, int)>& fails) {
    run_as(fails);
    return compare_command(context, {.argv = {"nvcc"}, .host = "g++"},
                           {.toolkits = {machine->here[0], machine->here[1]}});
  }

  /// The tests of each transition, and the toolkit that it leads to.
  Strings transitions(const std::function<Failures(int, int)>& fails) {
    run_as(fails);
    CommandProber prober(context, {{"nvcc"}});
    Strings found;
    for (const Bisection& one :
         bisect_by_tests(context, prober, {Range("*"), true}, [](Bisection&) {})) {
      for (const Transition& transition : one.transitions)
        found.push_back(join(one.tests, "+") + " " + one.history[transition.to].toolchain);
    }
    return found;
  }

  std::map<int, int> runs;
};

TEST_F(ComparingASuite, AnUpgradeIsNotBlamedForOldFailuresOrFlakyTests) {
  const FileOutcome old = upgrade([](int, int) { return Failures{{"old", true}, {"ok", false}}; });
  EXPECT_TRUE(old.passes());
  EXPECT_EQ(runs[2], 1);
  const FileOutcome flaky = upgrade([](int minor, int run) {
    return Failures{{"flaky", (minor + run) % 2 == 1}, {"ok", false}};
  });
  EXPECT_TRUE(flaky.passes());
  EXPECT_EQ(flaky.tests->flaky, Strings{"flaky"});
}

TEST_F(ComparingASuite, AnUpgradeNamesEachTestThatItChanges) {
  const FileOutcome outcome = upgrade([](int minor, int) {
    return Failures{{"old", true}, {"a", minor == 2}, {"b", minor == 2}, {"c", minor == 1}};
  });
  EXPECT_EQ(outcome.to, BuildState::fails);
  EXPECT_EQ(outcome.tests->broken, (Strings{"a", "b"}));
  EXPECT_EQ(outcome.tests->mended, Strings{"c"});
  EXPECT_EQ(outcome.tests->old, Strings{"old"});
  EXPECT_EQ(runs, (std::map<int, int>{{1, 3}, {2, 3}}));
}

TEST_F(ComparingASuite, AnUpgradeIsUnjudgedIfATestGoesOrNonePasses) {
  EXPECT_FALSE(upgrade([](int, int) { return Failures{{"old", true}}; }).judged());
  EXPECT_FALSE(upgrade([](int minor, int) {
                 return Failures{{"old", true}, {"ok", false}, {minor == 1 ? "gone" : "ok", false}};
               }).judged());
}

TEST_F(ComparingASuite, ABisectionFindsWhereEachTestChanges) {
  EXPECT_EQ(transitions([](int minor, int run) {
              return Failures{{"old", true},
                              {"a", minor >= 2},
                              {"b", minor >= 2},
                              {"c", minor < 4},
                              {"flaky", (minor + run) % 2 == 0}};
            }),
            (Strings{"a+b cuda-12.2.140", "c cuda-12.4.131"}));
  EXPECT_EQ(transitions([](int minor, int) {
              return Failures{{"ok", false}, {"a", minor == 4}};
            }),
            Strings{"a cuda-12.4.131"});
  EXPECT_EQ(runs, (std::map<int, int>{{1, 1}, {2, 3}, {4, 3}}));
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
