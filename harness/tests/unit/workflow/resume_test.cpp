#include "workflow/engine/resume.hpp"

#include <condition_variable>

#include "unit/workflow/fake_machine.hpp"

namespace curepro {
namespace {

Records resume_row(FakeCommand& command, const Subject& row, const Records& earlier,
                   const std::function<void()>& on_look_up, size_t& measured) {
  return resume(
      command.context, cross({{row}, command.machine->here}), earlier,
      [&](const CellRequest& cell, const Records& /*earlier*/) {
        on_look_up();
        return setup_of(set_up_cell(command.context, cell));
      },
      [&](const CellRequests& open) {
        measured += open.size();
        return run_matrix(command.context, open, [](const Record&) {});
      });
}

}  // namespace

TEST(Resuming, LooksAtFinishedCellsSideBySideAndOnce) {
  FakeCommand command({.jobs = 2});
  command.machine->add("12.1.105", Behaviour::crash);
  command.machine->add("12.2.140", Behaviour::correct);
  const Subject row = buggy_row();
  std::mutex mutex;
  std::condition_variable arrived;
  int begun = 0;
  int met = 0;
  const auto wait_for_the_other = [&] {
    std::unique_lock lock(mutex);
    ++begun;
    arrived.notify_all();
    if (arrived.wait_for(lock, std::chrono::minutes(1), [&] { return begun >= 2; })) ++met;
  };
  size_t measured = 0;
  EXPECT_EQ(verdicts_of(resume_row(command, row, command.run(row), wait_for_the_other, measured)),
            "reproduced clean");
  EXPECT_EQ(measured, 0U);
  EXPECT_EQ(begun, 2);
  EXPECT_EQ(met, 2);
}

TEST(Resuming, ASkipThatTheCaseNoLongerHasFinishesNothing) {
  FakeCommand command;
  command.machine->add("12.1.105", Behaviour::crash);
  const Records skipped =
      command.run(buggy_row("12.1", "skip = [{ versions = '12.1', reason = 'no' }]"));
  ASSERT_EQ(verdicts_of(skipped), "skipped");
  size_t measured = 0;
  EXPECT_EQ(verdicts_of(resume_row(
                command, buggy_row(), skipped, [] {}, measured)),
            "reproduced");
}

TEST(Packing, ARecordFromAnotherArchitectureLeavesNoCellOut) {
  FakeCommand command;
  command.machine->add("12.1.105", Behaviour::wrong_result);
  command.machine->gpus = {.cuda = {13, 0}, .gpus = {{"H100", "GPU-1", "sm_90"}}};
  const Subject row = buggy_row("12.1", "run.gpu = true");
  const KnownRecords known(command.run(row), command.context);
  const CellRequest cell{row, command.machine->here[0]};
  EXPECT_TRUE(known.finished(cell, "sm_90"));
  EXPECT_FALSE(known.finished(cell, "sm_80"));
}

}  // namespace curepro
