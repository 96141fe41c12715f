#include "util/os/process_watch.hpp"

#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstring>
#include <fstream>

#include "util/error.hpp"

namespace curepro {
namespace {

#ifdef __aarch64__
constexpr uint32_t own_audit_arch = AUDIT_ARCH_AARCH64;
#else
constexpr uint32_t own_audit_arch = AUDIT_ARCH_X86_64;
#endif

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

/// An errno, and with 0 a descriptor.
struct WatchMessage {
  int error = 0;
  iovec data{&error, sizeof error};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr header{.msg_iov = &data,
                .msg_iovlen = 1,
                .msg_control = control.data(),
                .msg_controllen = control.size()};
};

[[noreturn]] void refuse_to_watch(int error) {
  throw Error(
      "this system does not let curepro watch what the command runs ({}); that takes seccomp "
      "notifications, of Linux 5.5 or later, and the right to read the memory of a child process",
      std::generic_category().message(error));
}

/// Empty if the process has gone, or has hidden itself as an agent that holds keys does.
fs::path link_of(pid_t process, const std::string& name) {
  std::error_code ignored;
  return fs::read_symlink(fmt::format("/proc/{}/{}", process, name), ignored);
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

bool ProcessWatch::submit(int socket) {
  auto rows = watched_calls;
  const sock_fprog filter{rows.size(), rows.data()};
  // Without SPEC_ALLOW, older kernels take a filter for a sandbox, and slow its programs down.
  const unsigned flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  long listener =
      syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags | only_kills_end_the_wait, &filter);
  if (listener < 0) listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &filter);
  WatchMessage message;
  if (listener < 0) {
    message.error = errno;
    message.header.msg_controllen = 0;
  } else {
    const int descriptor = static_cast<int>(listener);
    cmsghdr* rights = CMSG_FIRSTHDR(&message.header);
    rights->cmsg_len = CMSG_LEN(sizeof descriptor);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(rights), &descriptor, sizeof descriptor);
  }
  return sendmsg(socket, &message.header, MSG_NOSIGNAL) > 0 && listener >= 0;
}

ProcessWatch::ProcessWatch(int socket, ProcessObserver& observer) : observer_(observer) {
  WatchMessage message;
  const ssize_t size = TEMP_FAILURE_RETRY(recvmsg(socket, &message.header, MSG_CMSG_CLOEXEC));
  const cmsghdr* rights = size > 0 ? CMSG_FIRSTHDR(&message.header) : nullptr;
  if (rights == nullptr) refuse_to_watch(message.error != 0 ? message.error : ECHILD);
  int descriptor = -1;
  std::memcpy(&descriptor, CMSG_DATA(rights), sizeof descriptor);
  listener_ = Descriptor(descriptor);
  ioctl(descriptor, set_listener_flags, hand_over_the_cpu);  // only for speed
}

void ProcessWatch::serve() {
  seccomp_notif stopped{};
  if (ioctl(descriptor(), SECCOMP_IOCTL_NOTIF_RECV, &stopped) != 0) {
    if (errno == ENOENT || errno == EINTR) return;
    refuse_to_watch(errno);
  }
  const auto process = static_cast<pid_t>(stopped.pid);
  if (stopped.data.nr == SYS_openat) {
    if (const fs::path file = path_opened_by(process, stopped.data); file.is_absolute())
      observer_.looks_for(process, file);
  } else {
    identify(process);
  }
  if (stopped.data.nr == SYS_mmap)
    observer_.loads(process,
                    link_of(process, fmt::format("fd/{}", static_cast<int>(stopped.data.args[4]))));
  seccomp_notif_resp answer{.id = stopped.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
  if (TEMP_FAILURE_RETRY(ioctl(descriptor(), SECCOMP_IOCTL_NOTIF_SEND, &answer)) != 0 &&
      errno != ENOENT)
    refuse_to_watch(errno);
}

void ProcessWatch::identify(pid_t process) {
  Program program{link_of(process, "exe"), {}, link_of(process, "cwd")};
  std::ifstream words(fmt::format("/proc/{}/cmdline", process));
  for (std::string word; std::getline(words, word, '\0');) program.argv.push_back(word);
  if (program.file.empty() || program.argv.empty() || programs_[process] == program) return;
  observer_.starts(process, program);
  // It only saves telling of a program once for each of its libraries.
  if (constexpr size_t enough = 1000; programs_.size() > enough) programs_.clear();
  programs_[process] = std::move(program);
}

}  // namespace curepro
