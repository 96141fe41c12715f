#include "util/os/guard.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <fstream>

#include "util/error.hpp"
#include "util/files.hpp"
#include "util/os/process_watch.hpp"

namespace curepro {
namespace {

// Down to start_guard this runs in the fork of a threaded process: system calls only.
constexpr int guard_control_fd = 3;
constexpr int guard_report_fd = 4;
constexpr int first_unused_fd = 5;

void keep_only_ordered_descriptors(const GuardOrder& order) {
  const int control = fcntl(order.control_fd, F_DUPFD, first_unused_fd);
  const int report = fcntl(order.report_fd, F_DUPFD, first_unused_fd);
  dup2(order.output_fd, STDOUT_FILENO);
  dup2(order.output_fd, STDERR_FILENO);
  dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  dup3(control, guard_control_fd, O_CLOEXEC);
  dup3(report, guard_report_fd, O_CLOEXEC);
  constexpr long close_range_call = 436;  // the same on every architecture; Linux 5.9
  if (syscall(close_range_call, first_unused_fd, ~0U, 0) != 0) {
    for (int fd = first_unused_fd; fd < 4096; ++fd) close(fd);
  }
}

void set_standard_limits() {
  const auto set = [](auto resource, rlim_t wanted) {
    rlimit limit{};
    getrlimit(resource, &limit);
    limit.rlim_cur = std::min(wanted, limit.rlim_max);
    setrlimit(resource, &limit);
  };
  set(RLIMIT_STACK, standard_stack_size);
  set(RLIMIT_CORE, 0);
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA, RLIMIT_FSIZE, RLIMIT_CPU})
    set(resource, RLIM_INFINITY);
}

[[noreturn]] void become_program(const GuardOrder& order, volatile int& start_errno) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (order.standard_limits) set_standard_limits();
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  if (order.watched && !ProcessWatch::submit(guard_control_fd)) _exit(127);
  // A program just written is busy for as long as another thread's new guard has it open.
  for (int attempt = 0; attempt < 1000 && chdir(order.folder) == 0; ++attempt) {
    execve(order.program, order.argv, order.envp);
    if (errno != ETXTBSY) break;
    poll(nullptr, 0, 2);
  }
  start_errno = errno;
  _exit(127);
}

pid_t start_program(const GuardOrder& order, volatile int& start_errno) {
  const pid_t program = vfork();
  if (program == 0) become_program(order, start_errno);
  if (program < 0) start_errno = errno;
  return program;
}

int wait_for_end_or_order(pid_t program) {
  sigset_t child_ended;
  sigemptyset(&child_ended);
  sigaddset(&child_ended, SIGCHLD);
  std::array<pollfd, 2> events{
      {{signalfd(-1, &child_ended, SFD_NONBLOCK), POLLIN, 0}, {guard_control_fd, POLLIN, 0}}};
  while (events[1].revents == 0) {
    signalfd_siginfo unused{};
    while (read(events[0].fd, &unused, sizeof unused) > 0) {
    }
    int status = 0;
    for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
      if (ended == program) return status;
    }
    poll(events.data(), events.size(), 1000);
  }
  return SIGKILL;
}

void kill_own_children() {
  std::array<char, 4096> list{};
  const int in = open("/proc/thread-self/children", O_RDONLY);
  const ssize_t size = read(in, list.data(), list.size());
  close(in);
  pid_t child = 0;
  for (ssize_t i = 0; i < size; ++i) {
    if (list[i] == ' ' && child > 0) kill(child, SIGKILL);
    child = list[i] == ' ' ? 0 : child * 10 + (list[i] - '0');
  }
}

// Orphans become the guard's children, so killing those again and again empties the tree.
void kill_descendants(pid_t program) {
  kill(-program, SIGKILL);
  for (int waited_ms = 0; waited_ms < 10'000;) {
    const pid_t ended = waitpid(-1, nullptr, WNOHANG);
    if (ended < 0) return;
    if (ended > 0) continue;
    kill_own_children();
    poll(nullptr, 0, 1);
    ++waited_ms;
  }
}

[[noreturn]] void become_guard(const GuardOrder& order) {
  keep_only_ordered_descriptors(order);
  // Out of reach of the terminal's signals. A session of its own would also escape `nice`.
  setpgid(0, 0);
  prctl(PR_SET_NAME, "step-guard");
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  for (int number = 1; number < NSIG; ++number) signal(number, SIG_DFL);
  volatile int start_errno = 0;
  GuardMessage report{};
  if (const pid_t program = start_program(order, start_errno); program > 0) {
    report.wait_status = wait_for_end_or_order(program);
    kill_descendants(program);
  }
  report.start_errno = start_errno;
  rusage used{};
  getrusage(RUSAGE_CHILDREN, &used);
  for (const timeval& time : {used.ru_utime, used.ru_stime})
    report.cpu_milliseconds += time.tv_sec * 1000 + time.tv_usec / 1000;
  report.peak_kibibytes = used.ru_maxrss;
  _exit(write(guard_report_fd, &report, sizeof report) > 0 ? 0 : 1);
}

}  // namespace

pid_t start_guard(const GuardOrder& order) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const pid_t guard = fork();
  if (guard == 0) become_guard(order);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (guard < 0) throw Error("cannot start a process: {}", errno_text());
  return guard;
}

}  // namespace curepro
