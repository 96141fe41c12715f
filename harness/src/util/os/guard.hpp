#pragma once

#include <sys/types.h>

#include "util/units.hpp"

namespace curepro {

/// The stack of every limited process. Compilers crash on a small one just as they do on a bug.
constexpr uint64_t standard_stack_size = 8 * MiB;

/// Everything is prepared before the fork, since a guard may not allocate.
struct GuardOrder {
  const char* program;
  char* const* argv;
  char* const* envp;
  const char* folder;
  bool standard_limits;
  int output_fd;   ///< becomes the program's stdout and stderr
  int control_fd;  ///< closing its other end, or dying, stops the program
  int report_fd;   ///< gets one GuardMessage once every descendant is gone
  bool watched;    ///< it sends a ProcessWatch over `control_fd`, which is a socket
};

struct GuardMessage {
  int start_errno;
  int wait_status;
  int64_t cpu_milliseconds;
  int64_t peak_kibibytes;
};

/// Forks a guard, which runs the program in a process group of its own and then kills all that it
/// left behind, daemons included. As a process of its own it does so even after `kill -9` of ours.
pid_t start_guard(const GuardOrder& order);

}  // namespace curepro
