#include "util/os/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "util/error.hpp"
#include "util/interrupt.hpp"
#include "util/os/guard.hpp"
#include "util/os/limit_watch.hpp"
#include "util/os/process_watch.hpp"
#include "util/os/signals.hpp"

namespace curepro {
namespace {

struct Pipe {
  enum class Kind { plain, socket };
  explicit Pipe(Kind kind = Kind::plain) {
    std::array<int, 2> ends{};
    const int status = kind == Kind::socket
                           ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data())
                           : pipe2(ends.data(), O_CLOEXEC);
    if (status != 0) throw Error("cannot make a pipe: {}", errno_text());
    reader = Descriptor(ends[0]);
    writer = Descriptor(ends[1]);
  }
  Descriptor reader;
  Descriptor writer;
};

std::vector<char*> c_strings(Strings& strings) {
  std::vector<char*> pointers;
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::string program_path(const std::string& name) {
  if (contains(name, "/")) return name;
  if (const auto found = find_program(name)) return *found;
  throw Error("cannot start {}: it is not on PATH", name);
}

/// A started program. Whichever way this object goes, the program has gone first.
class Running {
 public:
  explicit Running(const Process& process)
      : control_(process.observer != nullptr ? Pipe::Kind::socket : Pipe::Kind::plain) {
    const std::string program = program_path(process.argv.at(0));
    Strings argv = process.argv;
    Strings variables;
    const Environment environment =
        process.environment ? *process.environment : current_environment();
    for (const auto& [name, value] : environment) {
      variables.push_back(fmt::format("{}={}", name, value));
    }
    guard_ =
        start_guard({program.c_str(), c_strings(argv).data(), c_strings(variables).data(),
                     process.folder.c_str(), process.standard_limits, output_.writer.get(),
                     control_.reader.get(), report_.writer.get(), process.observer != nullptr});
    control_.reader = Descriptor();
    report_.writer = Descriptor();
    fcntl(output_.reader.get(), F_SETFL, O_NONBLOCK);
  }
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;
  ~Running() {
    stop();
    while (waitpid(guard_, nullptr, 0) < 0 && errno == EINTR) {
    }
  }

  void watch(ProcessObserver& observer) { watch_.emplace(control_.writer.get(), observer); }
  void stop() { control_.writer = Descriptor(); }
  pid_t guard() const { return guard_; }

  /// Collects output for at most one tick. True once the program has ended.
  bool wait(KeptOutput& kept) {
    std::array<pollfd, 3> events{{{output_.reader.get(), POLLIN, 0},
                                  {report_.reader.get(), POLLIN, 0},
                                  {watch_ ? watch_->descriptor() : -1, POLLIN, 0}}};
    poll(events.data(), events.size(), LimitWatch::tick_ms);
    if (watch_ && (events[2].revents & POLLIN) != 0) watch_->serve();
    std::array<char, 16 * KiB> block;
    // Bounded, so that a flood cannot keep us from the limits; a pipe holds at most 1 MiB.
    for (int blocks = 0; blocks < 64; ++blocks) {
      const ssize_t count = read(output_.reader.get(), block.data(), block.size());
      if (count <= 0) break;
      kept.add({block.data(), static_cast<size_t>(count)});
    }
    return events[1].revents != 0;
  }

  GuardMessage report() {
    if (watch_) watch_->finish();
    GuardMessage report{};
    const bool guard_was_killed =
        read(report_.reader.get(), &report, sizeof report) != sizeof report;
    return guard_was_killed ? GuardMessage{0, SIGKILL} : report;
  }

 private:
  Pipe output_;
  Pipe control_;
  Pipe report_;
  pid_t guard_;
  std::optional<ProcessWatch> watch_;
};

/// Directly, or by the account of a shell or of nvcc.
bool was_told_to_end(int status) {
  constexpr int shell_offset = 128;
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status) - shell_offset;
  return signal == SIGTERM || signal == SIGINT || signal == SIGHUP;
}

}  // namespace

std::string ProcessResult::summary() const {
  if (met_limit()) return fmt::format("exceeds the {} limit", name_of(limit));
  return signal ? "dies of " + signal_name(*signal) : fmt::format("exits {}", exit.value_or(-1));
}

ProcessResult run_process(const Process& process) {
  const auto heed_interrupt = [&] {
    if (!process.despite_interrupt) throw_if_interrupted();
  };
  heed_interrupt();
  KeptOutput kept(process.limits.output, process.filter);
  LimitWatch limits(process.limits, process.clock);
  const Stopwatch clock;
  Running running(process);
  if (process.observer != nullptr) running.watch(*process.observer);
  LimitKind exceeded = LimitKind::none;
  for (double last_tick = 0; !running.wait(kept);) {
    heed_interrupt();
    const double gap = clock.seconds() - last_tick;
    if (gap < 0.9 * LimitWatch::tick_seconds || exceeded != LimitKind::none) continue;
    last_tick += gap;
    if (process.on_tick) process.on_tick();
    exceeded = limits.tick(gap, running.guard());
    if (exceeded != LimitKind::none) running.stop();
  }
  const double seconds = clock.seconds();
  const auto [start_errno, status, cpu_milliseconds, peak_kibibytes] = running.report();
  // How a program ends in a job that is being cancelled says nothing about it.
  if (!process.despite_interrupt) await_own_interrupt(was_told_to_end(status));
  if (start_errno != 0) {
    throw Error("cannot start {}: {}", process.argv[0],
                std::generic_category().message(start_errno));
  }
  ProcessResult ended{.output = kept.finish(),
                      .truncated = kept.truncated(),
                      .seconds = seconds,
                      .cpu_seconds = static_cast<double>(cpu_milliseconds) / 1e3,
                      .peak_memory = peak_kibibytes * KiB};
  if (WIFEXITED(status)) {
    ended.exit = WEXITSTATUS(status);
  } else if (exceeded == LimitKind::none) {
    ended.signal = WTERMSIG(status);
  } else {
    ended.limit = exceeded;
    ended.starved = exceeded == LimitKind::time && limits.starved();
  }
  return ended;
}

std::string run_checked(const Process& process) {
  ProcessResult ended = run_process(process);
  if (!ended.ok()) {
    throw Error("{} {}:\n{}", fs::path(process.argv[0]).filename().string(), ended.summary(),
                indent(last_lines(ended.output, 12), "    "));
  }
  return std::move(ended.output);
}

std::string ask_tool(const Strings& argv, const Environment& passed) {
  return run_checked({.argv = argv,
                      .environment = bare_environment(passed),
                      .limits = {.seconds = 60},
                      .standard_limits = true});
}

}  // namespace curepro
