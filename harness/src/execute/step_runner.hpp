#pragma once

#include "execute/command_run.hpp"
#include "model/cell.hpp"
#include "model/observation.hpp"
#include "model/step.hpp"

namespace curepro {

/// What a build step did and made.
struct StepOutcome {
  StepResult result;
  File output;
  /// What it read outside its folder; nothing if that is not certain, and then it is not cached.
  std::optional<Snapshots> dependencies;
  LibraryUse used;
  std::optional<Figures> figures;  ///< of a step that asks for them, and succeeds
};

/// Where a program runs.
struct RunSite {
  std::optional<Gpu> gpu;
  fs::path driver_dir;
  fs::path sanitizer;
};

/// Carries out planned steps. Tests replace it, so that a workflow runs with no process.
/// A failure of the machine comes back as the result's `fault`, and is never thrown.
class StepRunner {
 public:
  virtual ~StepRunner() = default;

  /// A compile or a link: a call of nvcc, or of the toolkit's ptxas alone.
  virtual StepOutcome build(const Trial& trial, const Step& step, const Files& inputs,
                            const Environment& passed) = 0;
  /// A program or an inspection.
  virtual StepResult run(const Trial& trial, const Step& step, const Files& inputs,
                         const Environment& passed, const RunSite& site) = 0;
  /// A user's own command, in the current folder.
  virtual CommandRun run_command(const CommandOrder& order) = 0;
  /// Nothing, if the GPU still answers.
  virtual std::optional<Obstacle> check(const Gpu& gpu) = 0;
};

/// Runs each step as a real process, in a folder of its own.
std::shared_ptr<StepRunner> make_process_runner();

inline FileMode mode_of_output(Phase phase) {
  return phase == Phase::link ? FileMode::executable : FileMode::plain;
}

}  // namespace curepro
