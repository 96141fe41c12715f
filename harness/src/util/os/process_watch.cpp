#include "util/os/process_watch.hpp"

#include <fcntl.h>
#include <linux/filter.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <climits>
#include <cstring>
#include <fstream>
#include <span>

#include "util/error.hpp"
#include "util/os/process_trace.hpp"

namespace curepro {
namespace {

// Newer than the headers of some systems that we are built on.
constexpr unsigned only_kills_end_the_wait = 1U << 5;     // Linux 5.19
constexpr auto set_listener_flags = _IOW('!', 4, __u64);  // Linux 6.6
constexpr unsigned long hand_over_the_cpu = 1;

/// Stops a process where a C library starts up, where code is mapped from a file, and where a file
/// is opened as gcc (O_NOCTTY), clang or the loader (O_CLOEXEC) do it. A signal can interrupt a
/// stopped call, so a plain open() or fopen() of the user's own program is never stopped.
constexpr auto watched_calls = std::to_array<sock_filter>({
    // A jump skips that many rows: the first number if its test holds, and else the second.
    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, arch)),
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, own_audit_arch, 0, 12),
    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_set_tid_address, 9, 0),
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mmap, 0, 4),
    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[2])),
    BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, PROT_EXEC, 0, 7),
    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[3])),
    BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, MAP_ANONYMOUS, 5, 4),
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_openat, 0, 4),
    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[2])),
    BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, O_ACCMODE | O_DIRECTORY | O_NONBLOCK | O_PATH, 2, 0),
    BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, O_NOCTTY | O_CLOEXEC, 0, 1),
    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF),
    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
});

/// Stops a process that is about to trace another, as a debugger and LeakSanitizer do.
constexpr auto tracing_calls = std::to_array<sock_filter>({
    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_ptrace, 3, 0),
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_clone, 0, 3),
    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[0])),
    BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, CLONE_UNTRACED, 0, 1),
    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF),
    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
});

/// Runs one of those two filters, for a tracer that is shown every call.
bool stops_at(std::span<const sock_filter> filter, const seccomp_data& call) {
  const auto words = std::bit_cast<std::array<uint32_t, sizeof call / 4>>(call);
  uint32_t loaded = 0;
  for (auto row = filter.begin();; ++row) {
    if (BPF_CLASS(row->code) == BPF_RET) return row->k != SECCOMP_RET_ALLOW;
    if (BPF_CLASS(row->code) == BPF_LD) {
      loaded = words.at(row->k / 4);
    } else {
      const bool holds = BPF_OP(row->code) == BPF_JEQ ? loaded == row->k : (loaded & row->k) != 0;
      row += holds ? row->jt : row->jf;
    }
  }
}

/// `action` is what the kernel does at a call where the filter stops.
template <size_t size>
int add_filter(std::array<sock_filter, size> rows, uint32_t action, unsigned flags = 0) {
  rows[size - 2].k = action;
  const sock_fprog filter{size, rows.data()};
  // Without SPEC_ALLOW, older kernels take a filter for a sandbox, and slow its programs down.
  return static_cast<int>(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                                  flags | SECCOMP_FILTER_FLAG_SPEC_ALLOW, &filter));
}

/// An errno, or 0.
int let_go_on(int listener, uint64_t stop) {
  seccomp_notif_resp answer{.id = stop, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
  return TEMP_FAILURE_RETRY(ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &answer)) == 0 ? 0 : errno;
}

/// Negative, with errno, if there can be none.
int new_listener() {
  constexpr unsigned flags = SECCOMP_FILTER_FLAG_NEW_LISTENER;
  // A filter stays for good, and Linux 5.0 to 5.4 can stop a call but not let it go on.
  const int idle = add_filter(tracing_calls, SECCOMP_RET_ALLOW, flags);
  if (idle < 0) return idle;
  const bool is_usable = let_go_on(idle, 0) == ENOENT;
  close(idle);
  if (!is_usable) return -1;
  const int listener =
      add_filter(watched_calls, SECCOMP_RET_USER_NOTIF, flags | only_kills_end_the_wait);
  return listener >= 0 ? listener : add_filter(watched_calls, SECCOMP_RET_USER_NOTIF, flags);
}

/// With a listener, or from a process that waits to be traced.
struct WatchMessage {
  struct {
    pid_t process = getpid();
    bool is_filtered = false;
  } sender;
  iovec data{&sender, sizeof sender};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr header{.msg_iov = &data,
                .msg_iovlen = 1,
                .msg_control = control.data(),
                .msg_controllen = control.size()};
};

[[noreturn]] void refuse_to_watch(int error) {
  throw Error(
      "this system does not let curepro watch what the command runs ({}); that takes seccomp "
      "notifications or ptrace, and the right to read the memory of a child process",
      std::generic_category().message(error));
}

/// Empty if the process has gone, or has hidden itself as an agent that holds keys does.
fs::path link_of(pid_t process, const std::string& name) {
  std::error_code ignored;
  return fs::read_symlink(fmt::format("/proc/{}/{}", process, name), ignored);
}

/// A process has one tracer at most, so the program would fail for a reason of our making.
[[noreturn]] void refuse_second_tracer(pid_t process) {
  throw Error(
      "{} needs ptrace, with which curepro has to watch the command on this system; run it with "
      "no debugger, and under ASan with ASAN_OPTIONS=detect_leaks=0",
      link_of(process, "exe").string());
}

fs::path path_opened_by(pid_t process, const seccomp_data& call) {
  std::array<char, PATH_MAX + 1> text{};
  const iovec ours{text.data(), PATH_MAX};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): an address in the other process
  const iovec theirs{reinterpret_cast<void*>(call.args[1]), PATH_MAX};
  if (process_vm_readv(process, &ours, 1, &theirs, 1, 0) < 0) {
    const int error = errno;
    const bool is_forbidden = error != ESRCH && error != EFAULT;
    // A process can hide from us, but a compiler does not: then it is the system's rule.
    struct stat status {};
    if (is_forbidden && stat(fmt::format("/proc/{}/mem", process).c_str(), &status) == 0 &&
        status.st_uid == geteuid())
      refuse_to_watch(error);
    return {};
  }
  if (text[0] == '/') return text.data();
  const int folder = static_cast<int>(call.args[0]);
  return link_of(process, folder == AT_FDCWD ? "cwd" : fmt::format("fd/{}", folder)) / text.data();
}

}  // namespace

Program program_of(pid_t process) {
  Program program{link_of(process, "exe"), {}, link_of(process, "cwd")};
  std::ifstream words(fmt::format("/proc/{}/cmdline", process));
  for (std::string word; std::getline(words, word, '\0');) program.argv.push_back(word);
  return program;
}

bool ProcessWatch::submit(int socket) {
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  WatchMessage message;
  const int listener = new_listener();
  if (listener >= 0) {
    cmsghdr* rights = CMSG_FIRSTHDR(&message.header);
    rights->cmsg_len = CMSG_LEN(sizeof listener);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(rights), &listener, sizeof listener);
    return sendmsg(socket, &message.header, MSG_NOSIGNAL) > 0;
  }
  // Where another listener is in place, it gets its calls and a tracer's filter does not.
  const bool may_filter = errno != EBUSY;
  message.header.msg_controllen = 0;
  message.sender.is_filtered = may_filter && add_filter(tracing_calls, SECCOMP_RET_TRACE) == 0 &&
                               add_filter(watched_calls, SECCOMP_RET_TRACE) == 0;
  char is_traced = 0;
  return sendmsg(socket, &message.header, MSG_NOSIGNAL) > 0 && read(socket, &is_traced, 1) == 1;
}

ProcessWatch::ProcessWatch(int socket, ProcessObserver& observer) : observer_(observer) {
  WatchMessage message;
  if (TEMP_FAILURE_RETRY(recvmsg(socket, &message.header, MSG_CMSG_CLOEXEC)) <= 0)
    refuse_to_watch(ECHILD);
  const cmsghdr* rights = CMSG_FIRSTHDR(&message.header);
  if (rights == nullptr) {
    start_trace(message.sender.process, message.sender.is_filtered);
    send(socket, "", 1, MSG_NOSIGNAL);
    return;
  }
  int descriptor = -1;
  std::memcpy(&descriptor, CMSG_DATA(rights), sizeof descriptor);
  listener_ = Descriptor(descriptor);
  ioctl(descriptor, set_listener_flags, hand_over_the_cpu);  // only for speed
}

void ProcessWatch::start_trace(pid_t first, bool is_filtered) {
  const auto on_call = [this](pid_t process, const seccomp_data& call) {
    if (stops_at(tracing_calls, call)) refuse_second_tracer(process);
    if (stops_at(watched_calls, call)) tell(process, call);
  };
  std::packaged_task<ProcessTrace()> attach([=] { return ProcessTrace(first, is_filtered); });
  const std::shared_future<ProcessTrace> trace = attach.get_future();
  tracer_ = std::async(std::launch::async, [=, attach = std::move(attach)]() mutable {
    attach();
    trace.get().follow(on_call);
  });
  try {
    trace.get();
  } catch (const std::system_error& error) {
    refuse_to_watch(error.code().value());
  }
}

void ProcessWatch::serve() {
  seccomp_notif stopped{};
  if (ioctl(descriptor(), SECCOMP_IOCTL_NOTIF_RECV, &stopped) != 0) {
    if (errno == ENOENT || errno == EINTR) return;
    refuse_to_watch(errno);
  }
  tell(static_cast<pid_t>(stopped.pid), stopped.data);
  if (const int error = let_go_on(descriptor(), stopped.id); error != 0 && error != ENOENT)
    refuse_to_watch(error);
}

void ProcessWatch::finish() {
  if (tracer_.valid()) tracer_.get();
}

void ProcessWatch::tell(pid_t process, const seccomp_data& call) {
  if (call.nr == SYS_openat) {
    if (const fs::path file = path_opened_by(process, call); file.is_absolute())
      observer_.looks_for(process, file);
    return;
  }
  identify(process);
  if (call.nr == SYS_mmap)
    observer_.loads(process,
                    link_of(process, fmt::format("fd/{}", static_cast<int>(call.args[4]))));
}

void ProcessWatch::identify(pid_t process) {
  Program program = program_of(process);
  if (program.file.empty() || program.argv.empty() || programs_[process] == program) return;
  observer_.starts(process, program);
  // It only saves telling of a program once for each of its libraries.
  if (constexpr size_t enough = 1000; programs_.size() > enough) programs_.clear();
  programs_[process] = std::move(program);
}

}  // namespace curepro
