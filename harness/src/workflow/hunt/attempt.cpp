#include "workflow/hunt/attempt.hpp"

#include "compiler/diagnostics.hpp"
#include "judge/signature.hpp"
#include "kernel/rows.hpp"

namespace curepro {
namespace {

Fate fate_of_build(const StepResult& failed) {
  // A compiler that never ends may run out of memory first.
  if (failed.met_limit()) return Fate::hang;
  return is_tool_failure(failed) || failed.crashed() || failed.malformed ? Fate::crash
                                                                         : Fate::rejected;
}

Attempt judged_run(const Kernel& one, const Returned& returned, kernel::Results want) {
  if (!returned.fault.empty())
    return {.fate = Fate::wrong_result, .fault = returned.fault, .want = std::move(want)};
  kernel::Results got = kernel::results_in(one, returned.rows);
  std::vector<kernel::Mismatch> mismatches = kernel::mismatches(one, got, want);
  if (mismatches.empty()) return {Fate::right};
  return {.fate = Fate::wrong_result,
          .got = std::move(got),
          .want = std::move(want),
          .mismatches = std::move(mismatches)};
}

}  // namespace

bool Attempt::is_like(const Attempt& other) const {
  if (!failed() || fate != other.fate) return false;
  if (fate == Fate::wrong_result) return fault.empty() == other.fault.empty();
  if (fate == Fate::hang) return step.tool == other.step.tool;
  return signature_of(step).same_failure(signature_of(other.step));
}

std::vector<kernel::Results> true_results(Bench& bench, const HuntTarget& target,
                                          const Kernels& kernels) {
  if (!kernels.at(0).records.empty()) return bench.run_on_host(target, kernels);
  std::vector<kernel::Results> results;
  for (const Kernel& one : kernels) {
    std::optional<kernel::Results> evaluated = kernel::evaluate(one);
    if (!evaluated) throw Error("curepro made a kernel whose result is undefined");
    results.push_back(std::move(*evaluated));
  }
  return results;
}

Attempts attempts_of(Bench& bench, const HuntTarget& target, const Kernels& kernels,
                     const BuiltKernels& built) {
  Attempts attempts(kernels.size());
  for (const auto& [place, step] : built.failures) attempts.at(place) = {fate_of_build(step), step};
  std::vector<kernel::Results> want;
  if (target.gpu && !built.modules.empty()) want = true_results(bench, target, kernels);
  for (const Module& module : built.modules) {
    std::vector<Returned> returned;
    if (target.gpu) returned = bench.run(target, module, kernels);
    for (size_t index = 0; const auto& [place, entry] : module.entries)
      attempts.at(place) =
          target.gpu ? judged_run(kernels[place], returned.at(index++), std::move(want[place]))
                     : Attempt{Fate::built};
    if (!module.ptx.empty()) attempts.at(0).ptx = module.ptx;
  }
  return attempts;
}

Attempts attempt_all(Bench& bench, const HuntTarget& target, const Kernels& kernels,
                     const BuildSettings& settings) {
  if (kernels.empty()) return {};
  return attempts_of(bench, target, kernels, bench.build(target, kernels, settings));
}

}  // namespace curepro
