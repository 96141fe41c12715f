#include "util/os/process_trace.hpp"

#include <elf.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#include <optional>
#include <system_error>

namespace curepro {
namespace {

/// Nothing if the process has gone, has 32 bits, or is on its way back from the call.
std::optional<seccomp_data> call_entered_by(pid_t process, [[maybe_unused]] bool may_be_leaving) {
  user_regs_struct at{};
  iovec place{&at, sizeof at};
  if (ptrace(PTRACE_GETREGSET, process, long{NT_PRSTATUS}, &place) != 0 ||
      place.iov_len != sizeof at)
    return std::nullopt;
#ifdef __aarch64__
  if (may_be_leaving && at.regs[7] != 0) return std::nullopt;
  return seccomp_data{static_cast<int>(at.regs[8]),
                      own_audit_arch,
                      0,
                      {at.regs[0], at.regs[1], at.regs[2], at.regs[3], at.regs[4], at.regs[5]}};
#else
  if (static_cast<int64_t>(at.rax) != -ENOSYS) return std::nullopt;
  return seccomp_data{static_cast<int>(at.orig_rax),
                      own_audit_arch,
                      0,
                      {at.rdi, at.rsi, at.rdx, at.r10, at.r8, at.r9}};
#endif
}

}  // namespace

ProcessTrace::ProcessTrace(pid_t first, bool is_filtered)
    : first_(first), is_filtered_(is_filtered) {
  const long options = PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE |
                       PTRACE_O_TRACEEXEC | PTRACE_O_TRACESYSGOOD | PTRACE_O_EXITKILL |
                       (is_filtered ? PTRACE_O_TRACESECCOMP : 0);
  if (ptrace(PTRACE_SEIZE, first, nullptr, options) != 0)
    throw std::system_error(errno, std::generic_category());
}

void ProcessTrace::follow(const std::function<void(pid_t, const seccomp_data&)>& on_call) const {
  constexpr int stop_at_call = SIGTRAP | 0x80;
  for (int status = 0;;) {
    const auto process =
        static_cast<pid_t>(TEMP_FAILURE_RETRY(waitpid(-1, &status, __WALL | __WNOTHREAD)));
    if (process < 0 || (process == first_ && !WIFSTOPPED(status))) return;
    if (!WIFSTOPPED(status)) continue;
    const int event = status >> 16;
    const long signal = WSTOPSIG(status);
    if (event == PTRACE_EVENT_SECCOMP || signal == stop_at_call) {
      if (const auto call = call_entered_by(process, !is_filtered_)) on_call(process, *call);
    }
    if (event == PTRACE_EVENT_STOP && signal != SIGTRAP) {
      ptrace(PTRACE_LISTEN, process, nullptr, nullptr);  // it is suspended, and has to stay so
      continue;
    }
    const long delivered = event == 0 && signal != stop_at_call ? signal : 0;
    ptrace(is_filtered_ ? PTRACE_CONT : PTRACE_SYSCALL, process, nullptr, delivered);
  }
}

}  // namespace curepro
