#include "report/part_search.hpp"

#include "plan/applicability.hpp"
#include "unit/workflow/fake_machine.hpp"

namespace curepro {
namespace {

/// Whole toolkits of 12.2 and 12.4, and wheels of 11.8 and 12.3. The bug is from 12.0 to 12.3.0.
struct GapWithWheels : FakeCommand {
  GapWithWheels() {
    machine->add("12.2.140", Behaviour::crash);
    machine->add("12.4.131", Behaviour::correct);
    for (const char* build : {"11.8.89", "12.3.52", "12.3.103", "12.3.107"}) {
      machine->in_wheels.push_back(parse_version(build));
      machine->behaviours[parse_version(build)].first =
          build == std::string("12.3.52") ? Behaviour::crash : Behaviour::correct;
    }
  }

  PartSearches search(const BisectOptions& options) {
    const auto prober = make_case_prober(context, {row}, {},
                                         [&](const Record& record) { reported.push_back(record); });
    whole = bisect(context, *prober, options);
    return search_by_parts(context, *prober, whole, deciding_part(*row.owner), options);
  }

  Subject row = buggy_row(">=12.0 <12.4", "blame = ['ptxas']");
  Bisection whole;
};

}  // namespace

TEST(BisectingByParts, NarrowsAGapAndLeavesTheToolkitsAnswerAlone) {
  GapWithWheels command;
  const PartSearches searches = command.search({Range("<=12.4")});
  ASSERT_EQ(command.whole.transitions.size(), 1);
  const Transition& whole = command.whole.transitions[0];
  EXPECT_EQ(command.whole.history[whole.from].toolchain, "cuda-12.2.140");
  EXPECT_EQ(command.whole.history[whole.to].toolchain, "cuda-12.4.131");
  const Json narrowed = parts_json(searches, whole);
  ASSERT_EQ(narrowed.size(), 1);
  EXPECT_EQ(narrowed[0]["from_toolchain"], "ptxas-12.3.52");
  EXPECT_EQ(narrowed[0]["to_toolchain"], "ptxas-12.3.103");
  EXPECT_TRUE(mentions_text(parts_summary(searches), "the last correct one is that of 11.8.0"));
}

TEST(BisectingByParts, DownloadsNothingWhenToldSo) {
  GapWithWheels command;
  EXPECT_TRUE(command.search({Range("<=12.4"), true}).empty());
  EXPECT_TRUE(command.machine->parts_here.empty());
}

TEST(BisectingByParts, ARecordOfAPartIsNoEvidenceOfItsRelease) {
  GapWithWheels command;
  command.search({Range("<=12.4")});
  ASSERT_TRUE(
      any_of(command.reported, [](auto& record) { return record.version.nvcc.minor == 3; }));
  const auto prober =
      make_case_prober(command.context, {command.row}, command.reported, [](const Record&) {});
  const Bisection again = bisect(command.context, *prober, {Range("12.3"), true});
  EXPECT_FALSE(any_of(again.history, &Stop::judged));
}

TEST(BisectingByParts, ControlsThatDoNotBuildBreakAToolkitAndSkipAPart) {
  GapWithWheels command;
  FakeMachine& machine = *command.machine;
  const ToolkitPtr part = machine.install_part(*release_of(place_build({12, 3, 52})), "ptxas");
  machine.here = {machine.here[0], machine.carry(*part, machine.here[0])};
  for (auto& [build, behaviour] : machine.behaviours) behaviour.second = Behaviour::other_error;
  EXPECT_EQ(verdicts_of(command.run(command.row)), "broken skipped");
}

TEST(BisectingByParts, ACaseOfAnotherToolIsSkippedOnAPart) {
  const curepro::Setup on_ptxas{.toolchain = "ptxas-12.3.52@cuda-12.2.140",
                                .version = cuda("12.3.52")};
  EXPECT_FALSE(case_obstacle(buggy_row("*", "blame = ['ptxas']"), on_ptxas));
  for (const char* other : {"blame = ['cicc']", "blame = ['cicc', 'ptxas']", ""})
    EXPECT_TRUE(case_obstacle(buggy_row("*", other), on_ptxas)) << other;
}

}  // namespace curepro
