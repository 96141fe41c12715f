#pragma once

#include "util/json.hpp"
#include "workflow/bisect/command_runs.hpp"
#include "workflow/bisect/prober.hpp"
#include "workflow/bisect/split_nvcc.hpp"

namespace curepro {

/// How often a command has to run: once where that can tell, or as often as a transition takes.
enum class Care { search, confirm };

/// Runs a user's command as often as an answer takes.
class CommandProber : public Prober {
 public:
  CommandProber(Context& context, UserCommand command);

  /// Takes up an interrupted bisection of this command, and keeps each answer until `finish`.
  void resume();

  std::vector<Evidence> probe(const Toolkits& toolkits) override;
  bool doubts(const Evidence& evidence, Place place) const override;
  Evidence probe_again(const ToolkitPtr& toolkit) override;
  void finish() override { remove_tree(journal_file_); }

  const UserCommand& command() const { return runs_.command(); }
  /// The first run that showed the bug with a whole toolkit, or else its first that passed.
  const StepResult& run_with(const Toolkit& toolkit) { return tally_of(toolkit).shown; }

  /// See CommandRuns. Every toolkit has to be probed again after `judge_by_test`.
  void judge_by_test(const std::string& test);
  const CommandRun* first_run(const Toolkit& toolkit) { return runs_.first_run(toolkit); }
  const TestLedger& ledger() const { return runs_.ledger; }

  /// The CUDA_HOME that the command gets with that toolkit. That of a mix is made in `scratch`.
  fs::path home_of(const ToolkitPtr& toolkit, const fs::path& scratch);
  /// With `nvcc` in the place of the one that `linker` has. The host compiler is one that `oldest`
  /// takes. `on_run` sees each run.
  Evidence probe_split(const Toolkit& linker, const Toolkit& oldest, const SplitNvcc& nvcc,
                       const SplitPlan& plan, Care care,
                       const std::function<void(const CommandRun&)>& on_run);

 private:
  /// The runs with one toolkit so far.
  struct Tally {
    int runs = 0;
    int hits = 0;
    CommandVerdict bug;
    StepResult shown;
  };

  std::string passing_text(int runs) const;
  Tally& tally_of(const Toolkit& toolkit);
  Evidence probe_and_note(const ToolkitPtr& toolkit, Care care);
  Evidence probe_one(const ToolkitPtr& toolkit, Care care);
  bool wants_run(const Tally& tally, Care care) const;
  Evidence run_enough(Tally& tally, Care care, const std::function<JudgedRun()>& run);
  Evidence sum_up(Tally& tally, const std::optional<Evidence>& unjudged);

  Context& context_;
  CommandRuns runs_;
  fs::path journal_file_;
  Json journal_;
  std::map<std::string, Tally> tallies_;
  int needed_;  ///< clean runs beside a transition
};

}  // namespace curepro
