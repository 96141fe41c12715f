#include "workflow/upgrade/upgrade.hpp"

#include "judge/first_fix.hpp"
#include "plan/applicability.hpp"
#include "toolchain/architectures.hpp"
#include "unit/workflow/fake_machine.hpp"

namespace curepro {
namespace {

constexpr const char* both_listed = "measured = ['12.1.105', '12.2.140']\n";

/// An upgrade from 12.1, where a row crashes cicc, to 12.2.
struct TwoToolkits : FakeCommand {
  explicit TwoToolkits(Behaviour afterwards = Behaviour::correct) {
    machine->add("12.1.105", Behaviour::crash);
    machine->add("12.2.140", afterwards);
  }

  BugChanges upgrade(const Subject& row, const UpgradeRecords& records = {}, Axes axes = {}) {
    axes.subjects = {row};
    axes.toolkits = machine->here;
    return compare_toolkits(context, axes, records);
  }
};

int upgrade_status(const BugChanges& changes) { return upgrade_coverage(changes).status().code(); }

Subject row_with_symptoms(const std::string& before, const std::string& after) {
  return subjects_of(case_from(
      fmt::format("build.sources = ['a.cu']\nsymptom = [{{ name = 'old', versions = '12.1', {} }},"
                  "{{ name = 'new', versions = '12.2', {} }}]",
                  before, after)))[0];
}

}  // namespace

TEST(MeasuredList, IsEvidenceAboutTheDefaultSetupOnly) {
  TwoToolkits command;
  const Subject row = buggy_row("12.1", both_listed);
  EXPECT_EQ(command.upgrade(row)[0].droppable, Strings{"w"});
  for (const Axes& other :
       {Axes{.hosts = {"g++-13"}}, Axes{.archs = {"sm_90"}}, Axes{.overlay = {.flags = {"-G"}}}}) {
    const BugChange change = command.upgrade(row, {}, other)[0];
    EXPECT_EQ(change.shift, Shift::goes);
    EXPECT_FALSE(change.to.measured);
    EXPECT_EQ(change.droppable, Strings{});
  }
}

TEST(MeasuredList, IsNoEvidenceUnlessItTellsItsKokkos) {
  TwoToolkits command;
  const auto droppable = [&](const char* versions) {
    const std::string more = fmt::format(
        "{}measured_kokkos = [{}]\nneeds.kokkos = {{ backend = 'serial' }}", both_listed, versions);
    return command.upgrade(buggy_row("12.1", more))[0].droppable;
  };
  EXPECT_EQ(droppable("'4.5.1'"), Strings{"w"});
  EXPECT_EQ(droppable("'4.5.1', '5.0.2'"), Strings{});
  EXPECT_EQ(droppable(""), Strings{});
}

TEST(PublishedRecords, GiveTheSameAnswerAsTheUsersOwn) {
  TwoToolkits command;
  const Subject row = buggy_row("12.1", both_listed);
  Records records = command.run(row);
  records[0].libraries["kokkos"] = "4.5.1";
  records[1].libraries["kokkos"] = "5.0.2";
  for (const UpgradeRecords& given : {UpgradeRecords{.own = records}, {.published = records}}) {
    const BugChanges changes = command.upgrade(row, given);
    EXPECT_EQ(changes[0].shift, Shift::unknown);
    EXPECT_EQ(changes[0].droppable, Strings{});
    EXPECT_EQ(upgrade_status(changes), 77);
  }
}

TEST(PublishedRecords, StandInForTheUsersOnlyInTheSameSetup) {
  TwoToolkits command;
  const Subject row = buggy_row("12.1", both_listed);
  const Records published = command.run(row);
  Record own = published[0];
  EXPECT_EQ(command.upgrade(row, {{own}, published})[0].droppable, Strings{"w"});
  own.host = "gcc-9.1.0";
  const BugChange change = command.upgrade(row, {{own}, published})[0];
  EXPECT_FALSE(change.to.measured);
  EXPECT_EQ(change.droppable, Strings{});
}

TEST(AnotherSymptom, ComesUnlessItIsKnownToDoTheSameHarm) {
  const char* crash = "step = 'compile', signal = 11";
  const char* message = "step = 'compile', output = 'note'";
  const std::vector<std::tuple<const char*, const char*, Shift>> table{
      {crash, "step = 'link', signal = 6", Shift::stays},
      {crash, "step = 'run', output = 'WRONG'", Shift::comes},
      {"step = 'run', signal = 11", "step = 'run', output = 'WRONG'", Shift::comes},
      {message, crash, Shift::comes},
      {message, "step = 'link', output = 'undefined'", Shift::comes}};
  for (const auto& [before, after, shift] : table) {
    const BugChanges changes = TwoToolkits().upgrade(row_with_symptoms(before, after));
    EXPECT_EQ(changes[0].shift, shift) << before << " to " << after;
    EXPECT_EQ(upgrade_status(changes), shift == Shift::comes ? 1 : 0);
  }
}

TEST(AnotherSymptom, IsToldFromAWarningByItsRecord) {
  TwoToolkits command(Behaviour::other_error);
  const Subject row =
      row_with_symptoms("step = 'compile', signal = 11", "step = 'compile', output = 'unrelated'");
  EXPECT_EQ(command.upgrade(row, {command.run(row)})[0].shift, Shift::stays);
}

TEST(UpgradeCoverage, AnArchitectureThatTheNewToolkitLacksIsLeftOut) {
  TwoToolkits command;
  const CudaVersion version = place_build(parse_version("13.0.88"));
  command.machine->here[1] = std::make_shared<Toolkit>(
      Toolkit{.name = "cuda-13.0.88", .version = version, .archs = archs_of_release(version)});
  const Coverage coverage =
      upgrade_coverage(command.upgrade(buggy_row(), {}, {.archs = {"sm_70", "sm_100f"}}));
  EXPECT_EQ(coverage.count(), "1 of 2 rows judged, 1 left out");
  EXPECT_EQ(coverage.status().code(), 77);
}

TEST(UpgradeCoverage, AToolkitThatWasToBeMeasuredAndNeverRanDoesNotPass) {
  TwoToolkits command;
  const Subject row = buggy_row("12.1", both_listed);
  Records made = command.run(row);
  EXPECT_EQ(upgrade_status(command.upgrade(row, {.just_made = made})), 0);
  made[1].verdict = Verdict::skipped;
  made[1].reason_code = Reason::host_too_new;
  EXPECT_EQ(upgrade_status(command.upgrade(row, {.just_made = made})), 77);
}

TEST(Features, FollowNvccsRules) {
  EXPECT_TRUE(has_features_of("sm_120", "sm_90"));
  EXPECT_FALSE(has_features_of("sm_89", "sm_90"));
  EXPECT_FALSE(has_features_of("sm_100a", "sm_90a"));
  EXPECT_TRUE(has_features_of("sm_103a", "sm_100f"));
  EXPECT_FALSE(has_features_of("sm_103", "sm_100f"));
  EXPECT_FALSE(has_features_of("sm_120f", "sm_100f"));
}

TEST(Features, ACaseThatNeedsThemIsSkippedAndKeepsItsRecords) {
  TwoToolkits command;
  const Subject row = buggy_row("12.2", "needs_arch = ['sm_90']");
  EXPECT_EQ(row.owner->hash, buggy_row("12.2").owner->hash);
  EXPECT_EQ(verdicts_of(command.run(row, {.arch = "sm_80"})), "skipped skipped");
  EXPECT_EQ(command.upgrade(row, {}, {.archs = {"sm_80"}})[0].shift, Shift::unknown);
  EXPECT_EQ(command.upgrade(row, {}, {.archs = {"sm_90"}})[0].shift, Shift::comes);
}

TEST(Features, ACaseThatDoesNotCompileForAnOlderArchitectureIsSkipped) {
  FakeCommand command;
  command.machine->add("12.1.105", Behaviour::other_error, Behaviour::other_error);
  command.machine->add("12.2.140", Behaviour::other_error);
  const Subject row = buggy_row("12.2", "build.arch = 'sm_89'");
  EXPECT_EQ(verdicts_of(command.run(row, {.arch = "sm_90"})), "broken different");
  const Records records = command.run(row, {.arch = "sm_80"});
  EXPECT_EQ(verdicts_of(records), "skipped skipped");
  const Axes axes{{row}, command.machine->here, {}, {"sm_80"}};
  EXPECT_EQ(compare_toolkits(command.context, axes, {records})[0].shift, Shift::unknown);
}

TEST(FirstFix, SaysWhatIsOnlyPredicted) {
  const auto sentence = [](const char* range, const char* measured) {
    const auto fix = first_fix(buggy_row(range, fmt::format("measured = ['{}']", measured)),
                               parse_version("12.1.105"));
    return fix ? fix->sentence() : "none";
  };
  EXPECT_EQ(sentence("<=12.2", "12.3.52"), "the first release without it is 12.3.0");
  EXPECT_TRUE(mentions_text(sentence("<=12.2", "12.4.131"),
                            "predicted to be 12.3.0; the first measured without it is 12.4.1"));
  EXPECT_TRUE(mentions_text(sentence("<=12.2", "12.1.105"), "which was not measured"));
  EXPECT_EQ(sentence("*", "12.1.105"), "none");
}

}  // namespace curepro
