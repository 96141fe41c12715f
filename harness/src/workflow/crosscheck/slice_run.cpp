#include "workflow/crosscheck/slice_run.hpp"

#include "judge/signature.hpp"
#include "kernel/rows.hpp"
#include "kernel/slice/rounds.hpp"

namespace curepro {
namespace {

/// The rounds that go to the GPU together. Their inputs and rows are all in memory meanwhile.
class RoundBatch {
 public:
  RoundBatch(Bench& bench, const HuntTarget& target, const Module& built,
             std::vector<SliceResult>& results)
      : bench_(bench), target_(target), module_{built.cubin}, results_(results) {}

  void add(size_t place, const std::string& entry, Kernel round) {
    constexpr size_t most_values = 16'384;
    values_ += round.inputs.size() + 1;
    module_.entries[rounds_.size()] = entry;
    rounds_.push_back(std::move(round));
    places_.push_back(place);
    if (values_ >= most_values) run();
  }

  void run() {
    if (rounds_.empty()) return;
    const std::vector<Returned> returned = bench_.run(target_, module_, rounds_);
    for (size_t i = 0; i < rounds_.size(); ++i)
      judge(rounds_[i], returned.at(i), results_[places_[i]]);
    module_.entries.clear();
    rounds_.clear();
    places_.clear();
    values_ = 0;
  }

 private:
  static void judge(const Kernel& round, const Returned& returned, SliceResult& result) {
    if (!result.is_right()) return;
    if (!returned.fault.empty()) {
      result.problem = "one of its slices ends with " + returned.fault;
      return;
    }
    const std::vector<kernel::Mismatch> wrong =
        kernel::RoundTruth(round).mismatches_of(round, kernel::results_in(round, returned.rows));
    if (wrong.empty()) return;
    result.wrong_round = round;
    result.wrong_thread = wrong[0].thread;
  }

  Bench& bench_;
  const HuntTarget& target_;
  Module module_;
  std::vector<SliceResult>& results_;
  Kernels rounds_;
  std::vector<size_t> places_;
  size_t values_ = 0;
};

}  // namespace

std::vector<SliceResult> run_slices(Bench& bench, const HuntTarget& target,
                                    const std::vector<Slice>& slices, const Remedy& remedy) {
  Kernels kernels;
  for (const Slice& slice : slices) kernels.push_back(slice.kernel);
  const BuiltKernels built = bench.build(target, kernels, settings_for_slices(remedy));
  std::vector<SliceResult> results(slices.size(), {"one of its slices was not built"});
  for (const auto& [place, step] : built.failures)
    results.at(place).problem = "ptxas fails on one of its slices: " + signature_of(step).text;
  for (const Module& module : built.modules) {
    RoundBatch batch(bench, target, module, results);
    for (const auto& [place, entry] : module.entries) {
      results.at(place).problem.clear();
      for (int number = 0; target.gpu && number < kernel::rounds_of(slices[place]); ++number)
        batch.add(place, entry, kernel::round_of(slices[place], number));
    }
    batch.run();
  }
  return results;
}

}  // namespace curepro
