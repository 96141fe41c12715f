#pragma once

#include <sys/types.h>

#include <future>

#include "util/files.hpp"

struct seccomp_data;

namespace curepro {

/// A program that a watched process has become.
struct Program {
  fs::path file;  ///< with links resolved; for a script, its interpreter
  Strings argv;
  fs::path folder;

  bool operator==(const Program&) const = default;
};

/// What a process is running now. It has no `file` if the process has gone, or hides itself.
Program program_of(pid_t process);

/// Is told what a program and its descendants do. Each of them waits until the call has returned.
class ProcessObserver {
 public:
  virtual ~ProcessObserver() = default;
  virtual void starts(pid_t process, const Program& program) = 0;
  /// It maps a shared library to run its code. The path has no links.
  virtual void loads(pid_t process, const fs::path& library) = 0;
  /// A compiler or the loader tries this absolute path, where there may be no file. Most other
  /// programs open files in a way that is not watched.
  virtual void looks_for(pid_t process, const fs::path& file) = 0;
};

/// Watches one tree of processes through seccomp's notifications. That needs no privilege, and no
/// process can leave it by clearing its environment. Unlike ptrace and LD_PRELOAD, it leaves
/// debuggers and sanitizers working. Its price is that a setuid program gains no rights.
/// Where there are no notifications, a thread traces the tree and tells the observer.
class ProcessWatch {
 public:
  /// For the first process of the tree, before it becomes its program: system calls only. Sends
  /// the watch over `socket`, or else waits there to be traced.
  static bool submit(int socket);

  /// Takes what `submit` has sent. Throws Error if this system cannot watch.
  ProcessWatch(int socket, ProcessObserver& observer);

  /// It is readable while a process waits to be served; -1 if the tree is traced.
  int descriptor() const { return listener_.get(); }
  /// Tells the observer of one waiting process, and lets that go on. Throws Error if the system
  /// hides what it does.
  void serve();
  /// For when the tree has ended. Throws the Error that made the tracer kill it, if one did.
  void finish();

 private:
  void start_trace(pid_t first, bool is_filtered);
  void tell(pid_t process, const seccomp_data& call);
  void identify(pid_t process);

  Descriptor listener_;
  ProcessObserver& observer_;
  std::map<pid_t, Program> programs_;
  std::future<void> tracer_;  ///< last, since its thread uses the others
};

}  // namespace curepro
