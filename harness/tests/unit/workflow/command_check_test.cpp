#include "workflow/crosscheck/command_check.hpp"

#include <random>

#include "report/command_check.hpp"
#include "unit/support.hpp"
#include "util/lists.hpp"
#include "workflow/crosscheck/command_calls.hpp"

namespace curepro {
namespace {

/// A command that compiles a.cu to f.cu, on a machine with an sm_90.
struct CrosscheckingACommand : testing::Test {
  /// Whether that source keeps its own ptxas in this run.
  using IsOwn = std::function<bool(const std::string&)>;

  int status(const std::function<CommandRun(const IsOwn&)>& does, const Strings& accepted = {}) {
    runs = 0;
    const auto run = [&](const SwapPlan& plan) {
      ++runs;
      SwappedRun made{does([&](auto& name) { return plan.all_own || has(plan.own, name); })};
      for (const char* name : {"a.cu", "b.cu", "c.cu", "d.cu", "e.cu", "f.cu"})
        made.assemblies.push_back({.ptx = {name, name, "/ptxas", {13, 0, 88}}, .arch = "sm_90"});
      change(made, plan);
      return made;
    };
    result = check_command(check, run, {});
    const Coverage coverage = coverage_of(result, accepted);
    text = command_check_text(check, result, coverage);
    return coverage.status().code();
  }

  int status_printing(const std::string& own, const std::string& reference) {
    return status([&](const IsOwn& is_own) { return printing(is_own("a.cu") ? own : reference); });
  }

  static CommandRun printing(const std::string& output, int exit = 0) {
    return {exited(Phase::run, exit, output)};
  }

  static CommandRun suite(const std::map<std::string, bool>& fails) {
    CommandRun run = printing("");
    for (const auto& [name, failing] : fails) {
      run.tests[name] = {failing ? TestState::fails : TestState::passes};
      if (failing) run.result.exit = 8;
    }
    return run;
  }

  CommandCheck check{.argv = {"make"}, .gpus = {{.arch = "sm_90"}}};
  std::function<void(SwappedRun&, const SwapPlan&)> change = [](SwappedRun&, const SwapPlan&) {};
  CommandComparison result;
  std::string text;
  int runs = 0;
};

TEST_F(CrosscheckingACommand, NarrowsEachDifferenceToItsSources) {
  const auto does = [](const IsOwn& is_own) {
    return suite({{"one", is_own("e.cu")},
                  {"pair", is_own("a.cu") && is_own("c.cu")},
                  {"old", true},
                  {"fine", false}});
  };
  EXPECT_EQ(status(does), 1);
  EXPECT_EQ(result.differences().size(), 2U);
  EXPECT_EQ(result.culprits, (std::vector<Strings>{{"a.cu", "c.cu"}, {"e.cu"}}));
  EXPECT_EQ(result.suspects.size(), 3U);
  EXPECT_TRUE(mentions_text(text, "Failing with both: old"));
  EXPECT_EQ(status(does, {"one", "pair"}), 0);
}

TEST_F(CrosscheckingACommand, OldFailuresPassButNotAlone) {
  EXPECT_EQ(status([](auto&) { return suite({{"old", true}, {"fine", false}}); }), 0);
  EXPECT_EQ(runs, 6);
  EXPECT_EQ(status([](auto&) { return suite({{"old", true}}); }), 77);
  EXPECT_EQ(status([](auto&) { return printing("no", 1); }), 77);
  const auto fails_after_its_tests = [](const IsOwn& is_own) {
    CommandRun run = suite({{"old", true}, {"fine", false}});
    run.result.exit = is_own("a.cu") ? 1 : 0;
    return run;
  };
  EXPECT_EQ(status(fails_after_its_tests), 77);
}

TEST_F(CrosscheckingACommand, WhatFollowsTheTestsIsCompared) {
  for (const char* summary : {"Total Test time (real) = {} sec\n\t  1 - old (Failed)",
                              "[  PASSED  ] {} tests.", "== 1 failed, {} passed in 0.1s =="}) {
    for (const int own_sum : {0, 5}) {
      const auto does = [&](const IsOwn& is_own) {
        CommandRun run = suite({{"old", true}, {"fine", false}});
        run.result.output =
            fmt::format("seed {}\n{}\nsum {}", runs, fmt::format(fmt::runtime(summary), runs),
                        is_own("a.cu") ? own_sum : 0);
        return run;
      };
      EXPECT_EQ(status(does), own_sum == 0 ? 0 : 1) << summary;
    }
  }
}

TEST_F(CrosscheckingACommand, ACrashAfterTheTestsIsOneDifference) {
  const auto does = [](const IsOwn& is_own) {
    CommandRun run = suite({{"old", true}, {"fine", false}});
    if (is_own("c.cu")) run.result.exit = 139;
    return run;
  };
  EXPECT_EQ(status(does), 1);
  EXPECT_TRUE(mentions_text(text, "reference: gets through its tests"));
  EXPECT_TRUE(result.gaps.empty());
  const std::string log = command_check_sarif(result, coverage_of(result, {}), {});
  EXPECT_TRUE(mentions_text(log, "The exit status differs in 5 of 5 runs"));
  EXPECT_TRUE(mentions_text(log, R"("uri": "c.cu")"));
}

TEST_F(CrosscheckingACommand, ALongLineIsOneDifferenceAndIsShownWhereItDiffers) {
  const std::string start = join(Strings(300, "1"), ", ");
  EXPECT_EQ(status_printing(start + ", 7, 7, 7", start + ", 9, 9, 9"), 1);
  EXPECT_EQ(result.differences().size(), 1U);
  EXPECT_TRUE(mentions_text(text, "1, 7, 7, 7\n  reference: ..."));
}

TEST_F(CrosscheckingACommand, AFlakyTestIsHardlyEverBlamedOnTheCompiler) {
  std::mt19937 random(1);
  int blamed = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const unsigned percent = 10 + trial % 9 * 10;
    const auto does = [&](auto&) {
      return suite({{"flaky", random() % 100 < percent}, {"fine", false}});
    };
    if (status(does) == 1) ++blamed;
  }
  EXPECT_LE(blamed, 1);
}

TEST_F(CrosscheckingACommand, ADifferenceThatComesNowAndThenTakesMoreRuns) {
  int own_runs = 0;
  const auto does = [&](const IsOwn& is_own) {
    return printing("", is_own("d.cu") && ++own_runs % 3 == 0 ? 1 : 0);
  };
  EXPECT_EQ(status(does), 1);
  EXPECT_EQ(result.own_runs, 24);
  EXPECT_GT(result.reference_runs, 35);
  EXPECT_EQ(result.culprits, (std::vector<Strings>{{"d.cu"}}));

  check.repeat = 6;
  EXPECT_EQ(status(does), 77);
  EXPECT_EQ(runs, 12);
}

TEST_F(CrosscheckingACommand, TimingsAreNoDifferenceAndHideNone) {
  for (const char* line :
       {"took {} ms", "done in {}.5 ms", "1 passed in 0.{}s", "Kernel time (us): {}",
        "real\t0m{}.1s", "{}.2 GB/s", "{} it/s", "Time: {} ms", "gpu_time={}",
        "-- Configuring done (0.{}s)", "ptxas info    : Used {} registers", "Elapsed: {}e-3",
        "elapsed 0:00:0{}", "0.0{}user 0.00system 0:00.00elapsed"}) {
    const auto with = [&](int number) { return fmt::format(fmt::runtime(line), number); };
    EXPECT_EQ(status_printing(with(1) + "\nsum 7", with(9) + "\nsum 7"), 0) << line;
  }
  EXPECT_EQ(status_printing("got 5 in 1 ms", "got 0 in 9 ms"), 1);
  EXPECT_EQ(status_printing("time step 1: 5 sums", "time step 1: 0 sums"), 1);
  EXPECT_EQ(status_printing("gemm,5,12 GB/s", "gemm,0,11 GB/s"), 1);
  EXPECT_EQ(status_printing("0 5", "0 0"), 1);
  EXPECT_TRUE(mentions_text(text, "own:       0 5\n  reference: 0 0\n"));
}

TEST_F(CrosscheckingACommand, WhatOnlyLooksLikeATimingHasToVaryLikeOne) {
  for (const char* line :
       {"max velocity {}.5 m/s", "arrival_time = {}", "checksum 0x7a11b2c3d4e{}", "took {} steps",
        "spike at {} ms", "2026-01-0{0} 10:0{0}:00 go", "[{}/9] tests pass", "Time: 10:00:0{}"}) {
    const auto with = [&](int number) { return fmt::format(fmt::runtime(line), number); };
    EXPECT_EQ(status([&](auto&) { return printing(with(runs) + ", sum 7"); }), 0) << line;
    EXPECT_EQ(status_printing(with(1), with(9)), 77) << line;
  }
  const auto beside_a_timing = [&](const IsOwn& is_own) {
    return printing(fmt::format("{} m/s after {} s", is_own("a.cu") ? 912 : 3, runs));
  };
  EXPECT_EQ(status(beside_a_timing), 77);
  EXPECT_TRUE(mentions_text(text, "912 m/s where the reference has 3 m/s"));
}

TEST_F(CrosscheckingACommand, NumbersThatChangePlacesDiffer) {
  const auto after_a_parallel_build = [&](const std::string& own, const std::string& reference) {
    return status([&](const IsOwn& is_own) {
      return printing(
          (runs % 3 == 0 ? "cc a\ncc b\n[1/2] x\n[2/2] y\n" : "cc b\ncc a\n[1/2] y\n[2/2] x\n") +
          replace_all(is_own("a.cu") ? own : reference, "RUN", std::to_string(runs)));
    });
  };
  EXPECT_EQ(after_a_parallel_build("v[0] = 7\nv[1] = 9", "v[0] = 7\nv[1] = 9"), 0);
  EXPECT_EQ(after_a_parallel_build("v[0] = 7\nv[1] = 9", "v[0] = 9\nv[1] = 7"), 1);
  EXPECT_TRUE(mentions_text(text, "own:       v[0] = 7"));
  EXPECT_EQ(after_a_parallel_build("0 7 RUN\n1 9 RUN", "0 9 RUN\n1 7 RUN"), 1);
  EXPECT_EQ(after_a_parallel_build("0 7.00001\n1 9.0", "0 9.0\n1 7.0"), 1);
  EXPECT_EQ(after_a_parallel_build("1 9.0\n0 7.00001", "0 7.0\n1 9.0"), 77);
  EXPECT_EQ(after_a_parallel_build("7\n9", "9\n7"), 77);
  EXPECT_EQ(after_a_parallel_build("yes\nno\nend", "no\nyes\nend"), 77);
}

TEST_F(CrosscheckingACommand, EveryByteOfAResultCounts) {
  for (const auto& [own, reference] :
       std::map<std::string, std::string>{{"\1\2", "\3\2"},
                                          {"\xff\xfe", "\xfd\xfe"},
                                          {"\1\t\1", "\1 \1"},
                                          {"0.5", "3.5"},
                                          {"1.25 2.5 x", "7.25 2.5 x"},
                                          {"1>0", "2>0"},
                                          {"\x1b[32m5", "\x1b[32m0"}})
    EXPECT_EQ(status_printing(own, reference), 1) << own;
  EXPECT_EQ(status_printing("", ""), 0);
  EXPECT_TRUE(mentions_text(text, "no output was compared"));
  EXPECT_TRUE(mentions_text(text, "1 of 1 result judged"));
}

TEST_F(CrosscheckingACommand, OutputThatVariesByItselfIsLeftOut) {
  const auto row = [&](int sum) { return printing(fmt::format("{} {}\nid x{}", sum, runs, runs)); };
  EXPECT_EQ(status([&](auto&) { return row(0); }), 77);
  EXPECT_EQ(runs, 6);
  EXPECT_EQ(status([&](auto&) { return row(0); }, {"output"}), 0);
  EXPECT_EQ(status([&](const IsOwn& is_own) { return row(is_own("b.cu") ? 5 : 0); }), 1);
  EXPECT_EQ(result.culprits, (std::vector<Strings>{{"b.cu"}}));
}

TEST_F(CrosscheckingACommand, WhatACorrectCompilerMayChangeIsNotBlamed) {
  EXPECT_EQ(status_printing("sum 1.0000001", "sum 1.0000002"), 77);
  EXPECT_EQ(status_printing("sum 5.0", "sum 0.0"), 1);
  EXPECT_EQ(status_printing("sum 1000001", "sum 1000002"), 1);
  EXPECT_EQ(status_printing("thread 1\nthread 2", "thread 2\nthread 1"), 77);
  EXPECT_EQ(status([](const IsOwn& is_own) { return printing("", is_own("a.cu") ? 0 : 1); }), 77);
  EXPECT_TRUE(mentions_text(text, "exits 1 with the reference"));
}

TEST_F(CrosscheckingACommand, NothingIsGreenWhereTheSwapDidNotReach) {
  const std::vector<std::pair<std::string, std::function<void(SwappedRun&)>>> ways{
      {"gives no kernel", [](SwappedRun& made) { made.assemblies.clear(); }},
      {"not compiled again", [](SwappedRun& made) { made.assemblies.pop_back(); }},
      {"build it for sm_90", [](SwappedRun& made) { made.assemblies[0].arch = "sm_75"; }},
      {"stays PTX", [](SwappedRun& made) { made.assemblies[0].arch = ""; }},
      {"without optimisation", [](SwappedRun& made) { made.assemblies[0].is_optimised = false; }},
      {"cannot assemble", [](SwappedRun& made) { made.assemblies[0].refusal = "it exits 1"; }},
      {"could not be swapped", [](SwappedRun& made) { made.escaped = {"/a.ptx"}; }},
      {"built before", [](SwappedRun& made) { made.run.use.leftover = "/g.o"; }},
      {"-dlto", [](SwappedRun& made) { made.run.use.compiled = {"/g.cu"}; }}};
  for (const auto& way : ways) {
    change = [&](SwappedRun& made, const SwapPlan& plan) {
      if (!plan.all_own) way.second(made);
    };
    EXPECT_EQ(status_printing("", ""), 77) << way.first;
    EXPECT_TRUE(mentions_text(replace_all(text, "\n  ", " "), way.first));
  }
  change = [](SwappedRun&, const SwapPlan&) {};
  check.gpus.clear();
  EXPECT_EQ(status_printing("", ""), 77);
}

TEST_F(CrosscheckingACommand, NoRunFollowsOneThatTimedOut) {
  CommandRun hung;
  hung.result.limit = LimitKind::time;
  EXPECT_EQ(status([&](auto&) { return hung; }), 77);
  EXPECT_EQ(runs, 1);
  EXPECT_EQ(status([](auto&) { return printing("cudaErrorMemoryAllocation", 1); }), 77);
  EXPECT_EQ(runs, 1);
}

TEST(PtxasCalls, KnowWhatTheyMakeInAnySpelling) {
  const auto with = [](const Strings& flags) {
    return PtxasCall{.text = ".version 8.0\n.target sm_80\n", .flags = flags};
  };
  EXPECT_EQ(with({"--gpu-name=sm_90a"}).arch(), "sm_90a");
  EXPECT_EQ(with({"-arch", "compute_90"}).arch(), "");
  EXPECT_EQ(with({}).arch(), "sm_80");
  EXPECT_TRUE(with({"-O0", "-O3"}).optimises());
  EXPECT_FALSE(with({"--opt-level", "0"}).optimises());
  EXPECT_FALSE(with({"-g"}).optimises());
  EXPECT_EQ(ptxas_flags_for_nvrtc({"--gpu-architecture sm_90", "-I/a", "--maxrregcount=32",
                                   "--fmad=false", "-rdc=true", "-Xptxas=-O1"}),
            (Strings{"-arch=sm_90", "-maxrregcount=32", "-fmad=false", "-c", "-O1"}));
  EXPECT_EQ(with(ptxas_flags_for_nvrtc({"-arch=sm_90", "-dlto"})).arch(), "");
}

}  // namespace
}  // namespace curepro
