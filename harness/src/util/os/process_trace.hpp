#pragma once

#include <linux/audit.h>
#include <linux/seccomp.h>
#include <sys/types.h>

#include <cstdint>
#include <functional>

namespace curepro {

#ifdef __aarch64__
constexpr uint32_t own_audit_arch = AUDIT_ARCH_AARCH64;
#else
constexpr uint32_t own_audit_arch = AUDIT_ARCH_X86_64;
#endif

/// Follows a process and its descendants with ptrace, from its next exec on. It has to live in a
/// thread of its own, whose end kills those that are left.
class ProcessTrace {
 public:
  /// If a filter of the process asks for them, it sees only those calls. Throws std::system_error.
  ProcessTrace(pid_t first, bool is_filtered);

  /// Tells of each system call before it is made, until the first process has ended.
  void follow(const std::function<void(pid_t, const seccomp_data&)>& on_call) const;

 private:
  pid_t first_;
  bool is_filtered_;
};

}  // namespace curepro
