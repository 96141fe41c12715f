#include "workflow/upgrade/row_evidence.hpp"

#include "judge/evidence.hpp"
#include "judge/expectation.hpp"
#include "plan/applicability.hpp"
#include "results/rejudge.hpp"
#include "workflow/engine/known_records.hpp"

namespace curepro {
namespace {

Standing standing_of(const Record& record) {
  Standing standing{evidence_of(record), true};
  if (record.symptom) standing.symptoms = {*record.symptom};
  return standing;
}

/// Those that are evidence about this toolkit. Another of the same nvcc build counts only where the
/// one that is installed has no record.
Records records_of_toolkit(const Toolkit& toolkit, const Records& all) {
  const Setup installed{.toolkit_hash = toolkit.hash, .headers_hash = toolkit.headers_hash};
  Records of_it;
  Records of_others;
  for (const Record& record : all) {
    if (record.version.nvcc != toolkit.version.nvcc || record.is_of_mix()) continue;
    const bool same_tools = alike(record, installed, {Aspect::tools});
    if (same_tools && alike(record, installed, {Aspect::headers})) {
      of_it.push_back(record);
    } else if (!same_tools || !shows_correct(record.verdict)) {
      // With the same tools, a patched header may be all that made it correct.
      of_others.push_back(record);
    }
  }
  return of_it.empty() ? of_others : of_it;
}

/// A record with one compiler says nothing of a symptom that takes another.
bool leaves_a_symptom_untried(const CellRequest& request, const Record& record) {
  return request.host.empty() &&
         any_of(request.subject.variant->symptoms, [&](const Symptom& symptom) {
           return symptom.when.host && symptom.versions.contains(record.version) != Truth::no &&
                  holds(symptom.when, record) != Truth::yes;
         });
}

/// What others measured has to be with the compiler that the user chose for the toolkit.
CellRequest with_pinned_host(CellRequest request) {
  if (request.host.empty() && !request.subject.variant->needs.host)
    request.host = request.toolkit->pinned_host;
  return request;
}

void take_setup(CellRequest& request, const Setup& like) {
  request.overlay = {like.flags, like.pass_env, like.own_arch ? "" : like.arch, like.pass_env_hash};
  if (like.gpu)
    request.gpu = Gpu{.name = *like.gpu, .arch = like.gpu_arch.empty() ? like.arch : like.gpu_arch};
}

}  // namespace

RowEvidence::RowEvidence(Context& context, Subject row, UpgradeRecords records)
    : context_(context), row_(std::move(row)) {
  for (const Record& record : records.just_made) {
    if (is_measurement(record.verdict)) continue;
    if (record.verdict == Verdict::skipped) {
      skipped_here_.push_back(record);
    } else {
      unsettled_.push_back(record);
    }
  }
  append(records.own, records.just_made);
  for (const Record& record : records.own) {
    if (record.reason_code == Reason::arch_unsupported && record.is_current_for(row_))
      lacking_features_.push_back(record);
  }
  own_ = measurements_of(row_, std::move(records.own));
  published_ = measurements_of(row_, std::move(records.published));
}

Standings RowEvidence::fitting(const CellRequest& request, Records records) const {
  // A case whose flags name the architectures has records for one that it was never built for.
  if (!request.overlay.arch.empty() &&
      build_obstacle(bare_cell(request).subject(), request.overlay))
    return {};
  std::erase_if(records, [&](const Record& record) {
    return record.version.nvcc != request.toolkit->version.nvcc ||
           !fits_request(record, request, context_);
  });
  Standings standings;
  for (const Record& record : records_of_toolkit(*request.toolkit, records)) {
    if (!shows_correct(record.verdict) || !leaves_a_symptom_untried(request, record))
      standings.push_back(standing_of(record));
  }
  return standings;
}

const Record* RowEvidence::attempt_at(const CellRequest& request, const Records& attempts) const {
  return first_where(attempts, [&](const Record& record) {
    return record.toolchain == request.toolkit->name && fits_request(record, request, context_);
  });
}

Standings RowEvidence::own(const CellRequest& request) const {
  if (const Record* unsettled = attempt_at(request, unsettled_)) return {standing_of(*unsettled)};
  return fitting(request, own_);
}

Standings RowEvidence::own_in_any_setup(const Toolkit& toolkit) const {
  Standings standings;
  for (const Record& record : records_of_toolkit(toolkit, own_))
    standings.push_back(standing_of(record));
  return standings;
}

Standings RowEvidence::published(const CellRequest& request) const {
  return fitting(with_pinned_host(request), published_);
}

Standing RowEvidence::stand_in(CellRequest request, const Setup* like) const {
  request = with_pinned_host(std::move(request));
  // With no word of the user's GPU, the answer is for the one that the case was measured on.
  const Strings& measured_on = row_.owner->measured_arch;
  if (!measured_on.empty()) request.gpu = Gpu{.arch = measured_on[0]};
  if (like != nullptr) take_setup(request, *like);
  Setup setup = wanted_setup(request, context_);
  if (like != nullptr) {
    for (const Standing& known : fitting(request, published_)) {
      if (alike(known.setup, *like, aspects::beside_toolkit)) return known;
    }
    if (request.host.empty()) setup.host = like->host;
    if (value_of(*like, Aspect::kokkos)) setup.libraries["kokkos"] = like->library("kokkos");
  }
  auto skip = case_obstacle(row_, setup);
  if (!skip) skip = build_obstacle(bare_cell(request).subject(), request.overlay);
  if (skip) return {{Finding::unknown, skip->text}};
  if (const Record* tried = attempt_at(request, lacking_features_))
    return {{Finding::unknown, tried->reason}};
  return word_of_case(request, std::move(setup));
}

Standing RowEvidence::word_of_case(const CellRequest& request, Setup setup) const {
  // Where a record tells the setup behind the `measured` list, the list adds nothing to it.
  const bool is_listed = request.host.empty() && list_is_evidence(row_, setup) &&
                         records_of_toolkit(*request.toolkit, published_).empty();
  // What depends on things that are not known here is taken to apply.
  if (request.host.empty()) setup.host.clear();
  const Expectation due = expected(row_, setup);
  return {{due.possible.empty() ? Finding::correct : Finding::bug},
          is_listed && !due.undecided,
          due.possible};
}

std::string RowEvidence::skip_here(const CellRequest& request) const {
  const Record* skipped = attempt_at(request, skipped_here_);
  return skipped == nullptr ? "" : skipped->reason;
}

std::optional<Impact> RowEvidence::impact_of(const std::string& symptom) const {
  const Symptom* keys =
      first_where(row_.variant->symptoms, [&](auto& known) { return known.name == symptom; });
  if (keys == nullptr) return std::nullopt;
  const bool dies = keys->signal || keys->limit != LimitKind::none;
  if (keys->figure) return Impact::slowdown;
  if (keys->step == Phase::run) return dies ? Impact::crash : Impact::wrong_result;
  if (keys->step == Phase::inspect || keys->accepted || keys->differs) return Impact::wrong_result;
  if (dies || keys->exit.value_or(0) != 0) return Impact::build_failure;
  // A pattern alone can be that of a warning or of an error.
  for (const Records* records : {&own_, &published_}) {
    for (const Record& record : *records) {
      if (record.symptom == symptom && !record.observations.empty())
        return record.observations[0].built() ? Impact::warning : Impact::build_failure;
    }
  }
  return std::nullopt;
}

}  // namespace curepro
