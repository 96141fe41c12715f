#pragma once

#include <atomic>
#include <csignal>
#include <cstdlib>

#include "toolchain/releases.hpp"
#include "unit/support.hpp"
#include "util/os/scratch.hpp"
#include "workflow/engine/matrix.hpp"

namespace curepro {

/// What a row, or a control, does on one toolkit.
enum class Behaviour {
  correct,
  crash,
  other_error,
  full_disk,
  cut_output,
  wrong_result,
  now_and_then
};

/// A machine whose toolkits do as a test says, with no process started.
class FakeMachine : public Machine, public StepRunner {
 public:
  FakeMachine() { setenv("CUREPRO_HOME", home_.path().c_str(), 1); }

  void add(const char* nvcc, Behaviour of_row, Behaviour of_controls = Behaviour::correct) {
    here.push_back(toolkit(nvcc));
    behaviours[parse_version(nvcc)] = {of_row, of_controls};
  }

  static ToolkitPtr toolkit(const std::string& nvcc) {
    return std::make_shared<Toolkit>(
        Toolkit{.name = "cuda-" + nvcc, .version = place_build(parse_version(nvcc)), .hash = nvcc});
  }

  Toolkits toolkits() override { return here; }
  ToolkitPtr install(const Release& release) override {
    return behaviours.contains(release.nvcc) && !has(in_wheels, release.nvcc)
               ? here.emplace_back(toolkit(release.nvcc.str()))
               : nullptr;
  }
  Toolkits parts() override { return parts_here; }
  ToolkitPtr install_part(const Release& release, const std::string& part) override {
    if (!has(in_wheels, release.nvcc)) return nullptr;
    return parts_here.emplace_back(
        std::make_shared<Toolkit>(Toolkit{.name = part + "-" + release.nvcc.str(),
                                          .version = place_build(release.nvcc),
                                          .parts = {{part, part}}}));
  }
  ToolkitPtr carry(const Toolkit& part, const ToolkitPtr& carrier) override {
    const std::string name = part.name + "@" + carrier->name;
    return std::make_shared<Toolkit>(
        Toolkit{.name = name, .origin = Origin::mixed, .version = part.version, .hash = name});
  }
  HostChoice choose_host(const Toolkit& /*toolkit*/, const std::string& request,
                         const std::optional<HostRange>& /*need*/) override {
    return {named_host(request)};
  }
  HostCompiler named_host(const std::string& /*request*/) override {
    return {.family = HostFamily::gcc, .version = {gcc, 1, 0}};
  }
  std::optional<Obstacle> smoke_test(const Toolchain& /*toolchain*/,
                                     const Strings& /*pass_env*/) override {
    return {};
  }
  CudaLibraries libraries(const Toolkit& /*toolkit*/) override { return {}; }
  std::optional<Obstacle> get_library(const Toolkit& /*toolkit*/, const std::string& name,
                                      Extent /*extent*/) override {
    return Obstacle{Reason::library_missing, name};
  }
  const Driver& driver() override { return gpus; }

  StepOutcome build(const Trial& trial, const Step& step, const Files& /*inputs*/,
                    const Environment& /*passed*/) override {
    const Behaviour behaviour = behaviour_of(trial);
    StepResult result = exited(step.phase, behaviour == Behaviour::other_error ? 1 : 0);
    if (behaviour == Behaviour::other_error) result.output = "a.cu(1): error: unrelated";
    if (behaviour == Behaviour::crash || behaviour == Behaviour::full_disk) {
      result.exit.reset();
      result.signal = SIGSEGV;
      result.tool = Tool::cicc;
    }
    if (behaviour == Behaviour::full_disk) result.fault = Obstacle{Reason::disk_full, "full"};
    result.argv = step.argv;
    return {result, {"made"}};
  }

  StepResult run(const Trial& trial, const Step& step, const Files& /*inputs*/,
                 const Environment& /*passed*/, const RunSite& /*site*/) override {
    const Behaviour behaviour = behaviour_of(trial);
    const std::lock_guard lock(mutex_);
    const int number =
        trial.variant->is_control() ? 0 : ++runs[trial.toolchain.toolkit->version.nvcc];
    // One run in four, with luck in the first three on all but CUDA 12.1.
    const int unlucky = trial.toolchain.toolkit->version.nvcc.minor == 1 ? 2 : 0;
    const bool wrong = behaviour == Behaviour::wrong_result ||
                       (behaviour == Behaviour::now_and_then && number % 4 == unlucky);
    StepResult result = exited(step.phase, 0, wrong ? "WRONG" : "");
    if (wrong && trial.owner->reproducer.symptoms.empty()) result.exit = 1;
    result.truncated = behaviour == Behaviour::cut_output;
    return result;
  }

  CommandRun run_command(const CommandOrder& order) override { return command(order); }

  std::optional<Obstacle> check(const Gpu& /*gpu*/) override { return {}; }

  Toolkits here;
  Toolkits parts_here;
  std::vector<Version> in_wheels;  ///< the builds whose parts can be installed
  /// Of the row and of its controls. A release that is here, and not in `here`, can be installed.
  std::map<Version, std::pair<Behaviour, Behaviour>> behaviours;
  std::map<Version, int> runs;
  std::function<CommandRun(const CommandOrder&)> command;  ///< what a user's command does
  int gcc = 12;
  Driver gpus;

 private:
  Behaviour behaviour_of(const Trial& trial) const {
    const auto& [of_row, of_controls] = behaviours.at(trial.toolchain.toolkit->version.nvcc);
    return trial.variant->is_control() ? of_controls : of_row;
  }

  Scratch home_;
  std::mutex mutex_;
};

/// One command on a fake machine.
struct FakeCommand {
  explicit FakeCommand(const RunOptions& options = {}) : context(options, {}, machine, machine) {}

  Records run(const Subject& row, const Overlay& overlay = {}) {
    return run_matrix(context,
                      cells_here(context, {.subjects = {row},
                                           .toolkits = machine->here,
                                           .archs = {overlay.arch},
                                           .overlay = overlay}),
                      [&](const Record& record) { reported.push_back(record); });
  }

  std::shared_ptr<FakeMachine> machine = std::make_shared<FakeMachine>();
  Context context;
  Records reported;
};

/// A program with a workaround, which may crash cicc or print WRONG.
inline Subject buggy_row(const std::string& versions = "12.1", const std::string& more = "") {
  return subjects_of(case_from(fmt::format(
      "{1}\nbuild.sources = ['a.cu']\nvariant = [{{ name = 'w', role = 'workaround', build.flags = "
      "['-DW'] }}]\n"
      "symptom = [{{ name = 'crash', versions = '{0}', step = 'compile', signal = 11 }},"
      "{{ name = 'wrong', versions = '{0}', step = 'run', output = 'WRONG' }}]\n",
      versions, more)))[0];
}

inline std::string verdicts_of(const Records& records) {
  Strings names;
  for (const Record& record : records) names.push_back(name_of(record.verdict));
  return join(names, " ");
}

}  // namespace curepro
