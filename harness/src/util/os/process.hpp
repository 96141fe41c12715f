#pragma once

#include "util/names.hpp"
#include "util/os/environment.hpp"
#include "util/os/kept_output.hpp"

namespace curepro {

class ProcessObserver;

/// What a process and its descendants may use together. Zero time or memory is no limit.
struct Limits {
  double seconds = 0;          ///< by the process's Clock
  uint64_t memory = 0;         ///< resident, sampled more often the closer it gets
  uint64_t output = 64 * KiB;  ///< how much is kept; more is read and dropped
};

/// What counts against a time limit. Neither counts the time that we spend suspended.
enum class Clock {
  wall,
  fair  ///< less the time that the program is kept from the CPU
};

/// A program to run. No shell is involved; a name without a slash is looked up on our own PATH.
struct Process {
  Strings argv;
  fs::path folder = ".";
  std::optional<Environment> environment;  ///< ours, if there is none
  Limits limits;
  Clock clock = Clock::wall;
  bool standard_limits = false;  ///< a fixed stack, no core files, other soft limits lifted
  LineFilter filter;
  std::function<void()> on_tick;
  bool despite_interrupt = false;  ///< for cleaning up after one
  ProcessObserver* observer = nullptr;
};

enum class LimitKind { none, time, memory };

template <>
struct Names<LimitKind> {
  static constexpr std::array all{"", "time", "memory"};
};

/// Exactly one of `exit`, `signal` and `limit` is set.
struct ProcessResult {
  std::optional<int> exit;
  std::optional<int> signal;
  LimitKind limit = LimitKind::none;  ///< the one at which we stopped it
  std::string output;                 ///< stdout and stderr, in the order written
  bool truncated = false;
  bool starved = false;  ///< we gave up on it before it had had the CPU for its time limit
  double seconds = 0;
  double cpu_seconds = 0;    ///< with those of its descendants
  uint64_t peak_memory = 0;  ///< resident, of the largest of them

  bool ok() const { return exit == 0; }
  bool met_limit() const { return limit != LimitKind::none; }
  /// "exits 2", "dies of SIGSEGV", "exceeds the time limit".
  std::string summary() const;
};

/// Returns when the program and all that it started are gone. Throws Error if it cannot start,
/// or has an observer and cannot be watched.
ProcessResult run_process(const Process& process);
/// The output of a program that has to succeed; otherwise an Error with its last lines.
std::string run_checked(const Process& process);
/// The same for a quick question to a tool, asked in the bare environment that a build has.
std::string ask_tool(const Strings& argv, const Environment& passed = {});

}  // namespace curepro
