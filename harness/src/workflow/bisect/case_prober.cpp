#include "judge/evidence.hpp"
#include "judge/expectation.hpp"
#include "judge/statistics.hpp"
#include "results/merge.hpp"
#include "util/lists.hpp"
#include "workflow/bisect/prober.hpp"
#include "workflow/engine/known_records.hpp"

namespace curepro {
namespace {

/// Records that disagree leave the toolkit unjudged.
Evidence evidence_of_all(const Records& records) {
  std::optional<Evidence> agreed;
  for (const Record& record : records) {
    Evidence evidence = evidence_of(record);
    evidence.lack = lack_for(record.reason_code);
    if (agreed && agreed->finding != evidence.finding)
      return {Finding::unknown, "its records disagree: " + agreed->text + "; " + evidence.text};
    agreed = evidence;
  }
  return agreed.value_or(Evidence{});
}

class CaseProber : public Prober {
 public:
  CaseProber(Context& context, CellRequest cell, Records known, OnRecord on_record)
      : context_(context), cell_(std::move(cell)), on_record_(std::move(on_record)) {
    // One model of GPU for the whole bisection, or a change of GPU would pass for a transition.
    if (cell_.subject.variant->run.gpu && !context.machine->driver().gpus.empty())
      cell_.gpu = context.machine->driver().gpus[0];
    CellRequest as_recorded = cell_;
    known_ = measurements_for(as_recorded, std::move(known), context);
    needed_ = runs_needed_after(*cell_.subject.variant, known_);
  }

  std::vector<Evidence> probe(const Toolkits& toolkits) override {
    // Builds are cached and programs always run, but a GPU's answer may have come from a pack.
    std::map<std::string, Records> records;
    CellRequests requests;
    for (const ToolkitPtr& toolkit : toolkits) {
      CellRequest request = cell_;
      request.toolkit = toolkit;
      request.least_runs = std::min(needed_, most_unasked_runs);
      const Setup wanted{.toolkit_hash = toolkit->hash, .headers_hash = toolkit->headers_hash};
      const bool lacks_gpu = needs_gpu(request) && !request.gpu;
      for (const Record& record : known_) {
        if (lacks_gpu && alike(record, wanted, {Aspect::tools, Aspect::headers}))
          records[toolkit->name].push_back(record);
      }
      if (!records.contains(toolkit->name)) requests.push_back(request);
    }
    for (const Record& record : run_matrix(
             context_, cell_.gpu ? requests : for_each_gpu_model(context_, requests), on_record_)) {
      records[record.toolchain].push_back(record);
      needed_ = std::max(needed_, runs_needed_after(*cell_.subject.variant, record));
    }
    for (auto& [toolchain, own] : records) {
      for (Record& record : own) require_runs(record, needed_);
    }
    std::vector<Evidence> found;
    for (const ToolkitPtr& toolkit : toolkits)
      found.push_back(evidence_of_all(records[toolkit->name]));
    return found;
  }

  bool doubts(const Evidence& evidence, Place /*place*/) const override {
    return evidence.clean_runs > 0 && evidence.clean_runs < needed_;
  }
  Evidence probe_again(const ToolkitPtr& toolkit) override { return probe({toolkit}).at(0); }

  void recall(Stop& stop) const override {
    Records same_build = known_;
    std::erase_if(same_build, [&](const Record& record) {
      return record.version.nvcc != stop.version.nvcc || record.is_of_mix();
    });
    if (same_build.empty()) return;
    stop.toolchain = same_build[0].toolchain;
    stop.evidence = evidence_of_all(same_build);
    stop.evidence->text += " (from a record)";
  }

  bool predicts_bug(const CudaVersion& version) const override {
    const Expectation due = expected(cell_.subject, {.version = version});
    return !due.symptoms.empty() || due.undecided;
  }

 private:
  Context& context_;
  CellRequest cell_;
  OnRecord on_record_;
  Records known_;
  int needed_;  ///< clean runs, by what any toolkit has shown so far
};

}  // namespace

std::unique_ptr<Prober> make_case_prober(Context& context, CellRequest cell, Records known,
                                         OnRecord on_record) {
  return std::make_unique<CaseProber>(context, std::move(cell), std::move(known),
                                      std::move(on_record));
}

}  // namespace curepro
