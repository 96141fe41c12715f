#include "workflow/engine/known_records.hpp"

#include "judge/evidence.hpp"
#include "judge/statistics.hpp"
#include "library/kokkos_choice.hpp"
#include "model/arch.hpp"
#include "plan/applicability.hpp"
#include "plan/steps.hpp"
#include "results/merge.hpp"
#include "results/rejudge.hpp"
#include "util/lists.hpp"

namespace curepro {

namespace {

bool is_packed(const CellRequest& request) {
  return request.toolkit->root.empty() && !request.toolkit->hash.empty();
}

}  // namespace

Setup wanted_setup(const CellRequest& request, Context& context) {
  CellRequest known = request;
  if (!known.toolkit) known.toolkit = std::make_shared<Toolkit>();
  Setup setup = setup_of(bare_cell(known));
  const Variant& row = *request.subject.variant;
  if (!request.gpu && follows_gpu(row, request.overlay)) setup.arch.clear();
  if (!request.kokkos.empty()) setup.libraries["kokkos"] = kokkos_version_in(request.kokkos).str();
  if (!request.host.empty()) {
    // A pack names its compilers as records do.
    setup.host = is_packed(known) ? request.host : context.machine->named_host(request.host).name();
  } else if (known.toolkit->pinned_host.empty()) {
    setup.host = name_of(row.needs.host ? row.needs.host->family : HostFamily::gcc);
  }
  return setup;
}

bool fits_request(const Setup& setup, const CellRequest& request, Context& context) {
  const Aspect arch = request.overlay.arch.empty() ? Aspect::arch_choice : Aspect::arch;
  return alike(
      setup, wanted_setup(request, context),
      {Aspect::host_family, Aspect::host, Aspect::kokkos, arch, Aspect::flags, Aspect::variables});
}

Records measurements_for(CellRequest& request, Records records, Context& context) {
  records = measurements_of(request.subject, std::move(records));
  std::erase_if(records,
                [&](const Record& record) { return !fits_request(record, request, context); });
  const auto newest = std::max_element(records.begin(), records.end(), [](auto& a, auto& b) {
    return std::pair(a.gpu.has_value(), a.time) < std::pair(b.gpu.has_value(), b.time);
  });
  if (!request.gpu && newest != records.end() && newest->gpu)
    request.gpu = Gpu{.name = *newest->gpu,
                      .arch = newest->gpu_arch.empty() ? newest->arch : newest->gpu_arch};
  std::erase_if(
      records, [&](const Record& record) { return record.gpu && record.gpu != request.gpu->name; });
  return records;
}

KnownRecords::KnownRecords(Records records, Context& context, SetupHere setup_here)
    : context_(context), setup_here_(std::move(setup_here)) {
  for (Record& record : records) by_row_[record.name()].push_back(std::move(record));
}

Records KnownRecords::answering(const CellRequest& request) const {
  const auto row = by_row_.find(request.subject.name());
  if (row == by_row_.end()) return {};
  Records found;
  for (const Record& record : row->second) {
    if (record.toolchain == request.toolkit->name && record.is_current_for(request.subject))
      found.push_back(record);
  }
  if (found.empty()) return found;

  const Setup now = setup_here_ ? setup_here_(request, found) : wanted_setup(request, context_);
  std::erase_if(found, [&](const Record& record) {
    if (!setup_here_)
      return !fits_request(record, request, context_) ||
             !alike(record, now, {Aspect::tools, Aspect::headers, Aspect::gpu});
    const bool values_untold = record.pass_env_hash.empty() && !record.pass_env.empty();
    return values_untold || !alike(record, now, aspects::of_cell) ||
           !alike(record, now, aspects::within_cell);
  });
  // A case's skips are no part of its hash, so one may have gone since.
  std::erase_if(found, [&](const Record& record) {
    return record.reason_code == Reason::case_skip && !case_obstacle(request.subject, record) &&
           !build_obstacle(bare_cell(request).subject(), request.overlay);
  });
  found = merge_records(std::move(found));
  const int needed = runs_needed(request.subject);
  for (Record& record : found) {
    rejudge(request.subject, record);
    require_runs(record, needed);
  }
  return found;
}

int KnownRecords::runs_needed(const Subject& row) const {
  const auto known = by_row_.find(row.name());
  if (known == by_row_.end() || !any_of(known->second, is_intermittent)) return 0;
  return std::min(runs_needed_after(*row.variant, measurements_of(row, known->second)),
                  most_unasked_runs);
}

bool KnownRecords::finished(const CellRequest& request, const std::string& gpu_arch) const {
  Records answers = answering(request);
  std::erase_if(answers, [&](const Record& record) {
    if (record.gpu_arch.empty())
      return follows_gpu(*request.subject.variant, request.overlay) && record.arch != gpu_arch;
    return arch_number(record.gpu_arch) != arch_number(gpu_arch);
  });
  return finishes(answers);
}

bool KnownRecords::finishes(const Records& answers) const {
  return any_of(answers, [&](const Record& record) {
    const bool never_tried =
        record.reason_code == Reason::case_skip || record.reason_code == Reason::arch_unsupported;
    if (record.verdict == Verdict::skipped)
      return never_tried && context_.options.require != Require::all;
    return is_measurement(record.verdict) &&
           (!record.interval || record.runs >= context_.options.repeat);
  });
}

}  // namespace curepro
