#include <numeric>
#include <random>

#include "binary/kernel_code.hpp"
#include "judge/figure_limit.hpp"
#include "judge/resources.hpp"
#include "judge/smallest_set.hpp"
#include "unit/support.hpp"

namespace curepro {
namespace {

TEST(Figures, ATimeCountsOnlyIfEveryBuildAgrees) {
  using enum FigureFinding::Outcome;
  const Figures control{{1.0, 1.1, 1.2}};
  const auto outcome = [&](std::vector<double> seconds) {
    return hold_to({Metric::compile_seconds, {}, 2, true}, {std::move(seconds)}, &control).outcome;
  };
  EXPECT_EQ(outcome({2.5, 3.0, 9.0}), above);
  EXPECT_EQ(outcome({1.0, 1.5, 2.0}), within);
  EXPECT_EQ(outcome({1.0, 1.5, 2.1}), noisy);
  EXPECT_EQ(outcome({2.3, 3.0, 3.0}), noisy);
}

TEST(Figures, WhatWasNotMeasuredIsNeverWithinALimit) {
  using enum FigureFinding::Outcome;
  const Figures figures{.kernels = {{.name = "a()"}, {.name = "b()", .provisional = true}}};
  EXPECT_EQ(hold_to({Metric::stack, Pattern("a")}, figures, nullptr).outcome, within);
  EXPECT_EQ(hold_to({Metric::stack, Pattern("b")}, figures, nullptr).outcome, unknown);
  EXPECT_EQ(hold_to({Metric::spill_loads, Pattern("b")}, figures, nullptr).outcome, within);
  EXPECT_EQ(hold_to({Metric::stack, Pattern("c")}, figures, nullptr).outcome, no_kernel);
  EXPECT_EQ(hold_to({Metric::stack, Pattern("a"), 2, true}, figures, nullptr).outcome, unknown);
}

TEST(Figures, AVersionedNamespaceIsNoPartOfAKernelsName) {
  EXPECT_EQ(kernel_name("_ZN3cub17CUB_200200_800_NS11EmptyKernelIvEEvv"),
            kernel_name("_ZN3cub17_V_300001_SM_800011EmptyKernelIvEEvv"));
}

TEST(Figures, OccupancyFollowsTheRegisters) {
  const auto occupancy = [](const char* arch, uint64_t registers) {
    return occupancy_of({.arch = arch, .registers = registers});
  };
  EXPECT_EQ(occupancy("sm_80", 32), 1);
  EXPECT_EQ(occupancy("sm_80", 33), 0.75);
  EXPECT_EQ(occupancy("sm_80", 255), 0.125);
  EXPECT_EQ(occupancy("sm_89", 40), 1);
  EXPECT_EQ(occupancy("sm_107a", 64), 1);
  EXPECT_EQ(occupancy("sm_107", 128), 0.5);
  EXPECT_EQ(occupancy("sm_60", 40), 50.0 / 64);
  EXPECT_EQ(occupancy("sm_130", 64), std::nullopt);
}

TEST(SmallestSet, IsFoundInLogarithmicallyManyProbes) {
  std::mt19937 random(1);
  Indexes all(1024);
  std::iota(all.begin(), all.end(), 0);
  for (size_t round = 0; round < 30; ++round) {
    Indexes culprits;
    std::ranges::sample(all, std::back_inserter(culprits), static_cast<long>(1 + round % 3),
                        random);
    size_t probes = 0;
    const auto fails = [&](const Indexes& set) {
      ++probes;
      return all_of(culprits, [&](size_t each) { return has(set, each); });
    };
    EXPECT_EQ(smallest_failing_set(all, fails), culprits);
    EXPECT_LE(probes, 12 * culprits.size() + 1);
  }
}

}  // namespace
}  // namespace curepro
