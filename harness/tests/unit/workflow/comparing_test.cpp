#include <random>

#include "judge/evidence.hpp"
#include "unit/workflow/fake_machine.hpp"
#include "workflow/author/update.hpp"
#include "workflow/bisect/bisect.hpp"
#include "workflow/upgrade/upgrade.hpp"

namespace curepro {
namespace {

Bisection bisect_row(FakeCommand& command, const Subject& row, const BisectOptions& options) {
  const auto prober = make_case_prober(command.context, {row}, {}, [](const Record&) {});
  return bisect(command.context, *prober, options);
}

std::string transitions_of(const Bisection& result) {
  Strings steps;
  for (const Transition& step : result.transitions)
    steps.push_back(result.history[step.from].version.nvcc.str() + ">" +
                    result.history[step.to].version.nvcc.str());
  return join(steps, " ");
}

BugChange upgrade_row(FakeCommand& command, const Subject& row, const Records& records) {
  const Toolkits& here = command.machine->here;
  return compare_toolkits(command.context, {{row}, {here.front(), here.back()}},
                          {.just_made = records})
      .at(0);
}

/// The row has its bug on 12.1, and not on 12.2.
struct FixedBug : FakeCommand {
  FixedBug() {
    machine->add("12.1.105", Behaviour::crash);
    machine->add("12.2.140", Behaviour::correct);
    records = run(row);
  }
  Subject row = buggy_row();
  Records records;
};

}  // namespace

TEST(Bisecting, InstallsOnlyWhatNarrowsAGap) {
  FakeCommand command;
  for (const Release& release : all_releases())
    command.machine->behaviours[release.nvcc].first =
        release.nvcc < Version{12, 4} ? Behaviour::crash : Behaviour::correct;
  const Bisection result = bisect_row(command, buggy_row("<12.4"), {Range(">=12.0 <13")});
  EXPECT_EQ(transitions_of(result), "12.3.107>12.4.99");
  EXPECT_LE(command.machine->here.size(), 7U);
}

TEST(Bisecting, LuckBeforeTheFailureWasSeenIsNoTransition) {
  FakeCommand command;
  command.machine->add("12.2.140", Behaviour::now_and_then);
  command.machine->behaviours[parse_version("12.1.105")].first = Behaviour::now_and_then;
  const Bisection result = bisect_row(command, buggy_row(), {Range("12.1.105 || 12.2.140")});
  EXPECT_EQ(transitions_of(result), "");
  EXPECT_EQ(result.history.back().evidence->finding, Finding::bug);
}

TEST(Upgrading, AFixInTheSameSetupFreesTheWorkaround) {
  FixedBug bug;
  const BugChange change = upgrade_row(bug, bug.row, bug.records);
  EXPECT_EQ(change.shift, Shift::goes);
  EXPECT_EQ(change.droppable, Strings{"w"});
}

TEST(Upgrading, AChangeOfAnythingElseIsNamedAndNotCreditedToCuda) {
  const std::vector<std::pair<const char*, std::function<void(Record&, const std::string&)>>>
      others{
          {"Kokkos", [](Record& record, auto& value) { record.libraries["kokkos"] = value; }},
          {"the host compiler", [](Record& record, auto& value) { record.host = "gcc-" + value; }},
          {"the GPU", [](Record& record, auto& value) { record.gpu = value; }},
          {"the driver", [](Record& record, auto& value) { record.driver = value; }}};
  for (const auto& [name, set] : others) {
    FixedBug bug;
    set(bug.records[0], "11.1.0");
    set(bug.records[1], "12.1.0");
    const BugChange change = upgrade_row(bug, bug.row, bug.records);
    EXPECT_EQ(change.shift, Shift::unknown) << name;
    EXPECT_TRUE(mentions_text(change.to.text, fmt::format("{} changes from", name)));
    EXPECT_EQ(change.droppable, Strings{});
  }
}

TEST(Upgrading, AToolkitWithPatchedHeadersVouchesForNoOther) {
  FixedBug bug;
  Toolkit stock = *bug.machine->here[1];
  stock.headers_hash = "stock";
  bug.machine->here[1] = std::make_shared<Toolkit>(stock);
  bug.records[1].headers_hash = "patched";
  EXPECT_EQ(upgrade_row(bug, bug.row, bug.records).droppable, Strings{});
}

TEST(Upgrading, AWorkaroundStaysWhileAnySetupMayNeedIt) {
  for (const Overlay& other : {Overlay{.arch = "sm_90"}, Overlay{.flags = {"-G"}}}) {
    FixedBug bug;
    bug.machine->behaviours.at(parse_version("12.2.140")).first = Behaviour::crash;
    const Records there = bug.run(bug.row, other);
    bug.records.push_back(there[0]);
    EXPECT_TRUE(mentions_text(upgrade_row(bug, bug.row, bug.records).why_keep,
                              "is not measured so afterwards"));
    bug.records.push_back(there[1]);
    const BugChange change = upgrade_row(bug, bug.row, bug.records);
    EXPECT_TRUE(mentions_text(change.why_keep, "still fails with"));
    EXPECT_EQ(change.droppable, Strings{});
  }
}

TEST(Upgrading, ABugThatComesInOneSetupIsNotHiddenByAnother) {
  FixedBug bug;
  Records records{bug.records[0], bug.records[0], bug.records[1], bug.records[0]};
  static_cast<curepro::Setup&>(records[1]) = bug.records[1];
  static_cast<curepro::Setup&>(records[2]) = bug.records[0];
  static_cast<curepro::Setup&>(records[3]) = bug.records[1];
  for (size_t i = 0; i < records.size(); ++i)
    records[i].libraries["kokkos"] = i < 2 ? "3.4.1" : "4.7.1";
  const BugChange change = upgrade_row(bug, bug.row, records);
  EXPECT_EQ(change.shift, Shift::comes);
  EXPECT_EQ(change.setup, "Kokkos 4.7.1");
}

TEST(Updating, TakesWhatWasMeasuredAsWrittenAndNothingElse) {
  FakeCommand command;
  command.machine->add("12.1.105", Behaviour::correct);
  command.machine->add("12.2.140", Behaviour::crash);
  const Subject row = subjects_of(case_from(
      "build.sources = ['a.cu']\nsymptom = [{ versions = '12.1', step = 'compile', signal = 11 }]"))
      [0];
  CaseEditor with_flags(*row.owner);
  update_case(row.owner, command.run(row, {.flags = {"-G"}}), with_flags);
  EXPECT_FALSE(with_flags.changed());
  CaseEditor editor(*row.owner);
  EXPECT_EQ(update_case(row.owner, command.run(row), editor).problems, Strings{});
  EXPECT_TRUE(mentions_text(editor.text(), R"(versions = ">=12.2")"));
  EXPECT_TRUE(mentions_text(editor.text(), R"(measured = ["12.1.105", "12.2.140"])"));
}

TEST(OneStandard, OnTheSameObservationsEveryCommandAgreesWithRun) {
  std::mt19937 random(11);
  const auto any_behaviour = [&] {
    return static_cast<Behaviour>(random() % (static_cast<unsigned>(Behaviour::now_and_then) + 1));
  };
  std::set<Finding> met;
  for (int round = 0; round < 150; ++round) {
    SCOPED_TRACE(round);
    FakeCommand command;
    for (const char* nvcc : {"12.1.105", "12.2.140"}) {
      const Behaviour of_row = any_behaviour();
      command.machine->add(nvcc, of_row, random() % 4 == 0 ? any_behaviour() : Behaviour::correct);
    }
    const Subject row = subjects_of(case_from(fmt::format(
        "build.sources = ['a.cu']\nvariant = [{{ name = 'w', role = 'workaround' }}]\nsymptom = "
        "[{{ versions = '{}', {} }}]",
        random() % 2 == 0 ? "12.1" : "*",
        round % 3 == 0 ? "step = 'compile', signal = 11" : "step = 'run', output = 'WRONG'")))[0];
    const Records records = command.run(row);
    command.machine->runs.clear();
    const History history = bisect_row(command, row, {Range("12.1.105 || 12.2.140"), true}).history;
    const BugChange change = upgrade_row(command, row, records);
    CaseEditor editor(*row.owner);
    update_case(row.owner, records, editor);
    const CasePtr updated = parse_case("demo", editor.text(), row.owner->files);

    for (size_t end = 0; end < 2; ++end) {
      const Finding by_run = evidence_of(records[end]).finding;
      met.insert(by_run);
      ASSERT_EQ(history[end].evidence->finding, by_run);
      ASSERT_EQ((end == 0 ? change.from : change.to).finding, by_run);
      if (!has(updated->reproducer.measured, records[end].version.nvcc)) continue;
      const bool in_range = any_of(updated->reproducer.symptoms, [&](auto& symptom) {
        return symptom.versions.contains(records[end].version) == Truth::yes;
      });
      ASSERT_EQ(in_range ? Finding::bug : Finding::correct, by_run);
    }
  }
  EXPECT_EQ(met.size(), 3U);
}

}  // namespace curepro
