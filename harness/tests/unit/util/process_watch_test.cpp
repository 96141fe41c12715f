#include "util/os/process_watch.hpp"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <thread>

#include "unit/support.hpp"
#include "util/os/process.hpp"
#include "util/os/scratch.hpp"

namespace curepro {
namespace {

/// For this thread and its children: that call fails if its second argument has one of the bits.
void refuse_call(unsigned call, unsigned bits, unsigned flags = 0) {
  auto rows = std::to_array<sock_filter>({
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 3),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[1])),
      BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, bits, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EINVAL),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  });
  const sock_fprog filter{rows.size(), rows.data()};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &filter);
}

/// Runs a script under a watch, on a system that is made to lack something.
struct WatchedScript : ProcessObserver {
  WatchedScript(const std::string& script, const std::function<void()>& weaken, double seconds) {
    std::thread([&] {
      weaken();
      try {
        ended = run_process({.argv = {"sh", "-c", script},
                             .folder = folder.path(),
                             .limits = {.seconds = seconds},
                             .observer = this});
      } catch (const Error& error) {
        refusal = error.what();
      }
    }).join();
  }

  void starts(pid_t, const Program& program) override { seen.insert(join(program.argv, " ")); }
  void loads(pid_t, const fs::path& library) override {
    if (library.filename().native().starts_with("libc")) seen.insert("loads libc");
  }
  void looks_for(pid_t, const fs::path& file) override { seen.insert(file); }

  Scratch folder;
  std::set<std::string> seen;
  ProcessResult ended;
  std::string refusal;
};

void lack_notifications() { refuse_call(SYS_seccomp, SECCOMP_FILTER_FLAG_NEW_LISTENER); }
void lack_seccomp() { refuse_call(SYS_seccomp, ~0U); }
void have_a_listener() { refuse_call(SYS_seccomp, 0, SECCOMP_FILTER_FLAG_NEW_LISTENER); }
// As before Linux 5.5, every answer to a notification is refused.
void lack_going_on() { refuse_call(SYS_ioctl, SECCOMP_IOCTL_NOTIF_SEND); }

struct EachWatch : testing::TestWithParam<void (*)()> {};
INSTANTIATE_TEST_SUITE_P(, EachWatch,
                         testing::Values(
                             +[] {}, lack_notifications, lack_seccomp, have_a_listener,
                             lack_going_on));

TEST_P(EachWatch, SeesTheWholeTreeAndChangesNothing) {
  const WatchedScript run(
      "sleep 100 & env -i LD_LIBRARY_PATH=lib sh -c 'exit 3'; echo $?;"
      "trap 'echo caught' USR1; kill -USR1 $$; kill -SEGV $$",
      GetParam(), 60);
  EXPECT_EQ(run.refusal, "");
  EXPECT_EQ(run.ended.output, "3\ncaught\n");
  EXPECT_EQ(run.ended.summary(), "dies of SIGSEGV");
  const std::string sought = real_path(run.folder.path()) / "lib/libc.so.6";
  for (const std::string& event : Strings{"sh -c exit 3", "loads libc", sought})
    EXPECT_TRUE(run.seen.contains(event)) << event;
}

TEST_P(EachWatch, LeavesASuspendedProgramToItsTimeLimit) {
  EXPECT_EQ(WatchedScript("kill -STOP $$", GetParam(), 0.2).ended.limit, LimitKind::time);
}

TEST(ProcessWatch, SaysSoWhereNeitherWayIsOpen) {
  const auto lack_both = [] {
    lack_seccomp();
    refuse_call(SYS_ptrace, ~0U);
  };
  const WatchedScript run(": >ran", lack_both, 60);
  EXPECT_TRUE(mentions_text(run.refusal, "does not let curepro watch"));
  EXPECT_FALSE(is_file(run.folder.path() / "ran"));
}

TEST(ProcessWatch, DoesNotLetASecondTracerFail) {
  const std::string script = fmt::format(
      "python3 -c 'import ctypes; ctypes.CDLL(None).syscall({}, 0, 0, 0, 0)'", SYS_ptrace);
  for (const auto weaken : {lack_notifications, lack_seccomp})
    EXPECT_TRUE(mentions_text(WatchedScript(script, weaken, 60).refusal, "needs ptrace"));
}

}  // namespace
}  // namespace curepro
