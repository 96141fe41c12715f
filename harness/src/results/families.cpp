#include "results/families.hpp"

#include "judge/evidence.hpp"
#include "judge/expectation.hpp"
#include "plan/applicability.hpp"
#include "results/rejudge.hpp"
#include "toolchain/releases.hpp"

namespace curepro {

Families::Families(const Subjects& known, const Records& records) {
  for (const Subject& row : known) {
    if (row.owner->family.empty() || measurements_.contains(row.name())) continue;
    Records own;
    for (const Record& record : records) {
      if (record.is_current_for(row) && !record.is_of_mix()) own.push_back(record);
    }
    rows_.push_back(row);
    measurements_[row.name()] = measurements_of(row, std::move(own));
  }
}

Subjects Families::relatives_of(const Case& owner) const {
  Subjects relatives;
  for (const Subject& row : rows_) {
    if (row.owner->family == owner.family && row.owner->name != owner.name)
      relatives.push_back(row);
  }
  return relatives;
}

Relatives Families::still_there(const Case& owner,
                                const std::function<Presence(const Subject&)>& presence_of) const {
  Relatives relatives;
  for (const Subject& row : relatives_of(owner)) {
    if (const Presence presence = presence_of(row); presence != Presence::none)
      relatives.push_back({row.name(), presence == Presence::measured});
  }
  return relatives;
}

Relatives Families::still_there(const Case& owner, const Setup& setup) const {
  return still_there(owner, [&](const Subject& row) { return presence_in(row, setup); });
}

Relatives Families::still_there(const std::string& name, const Setup& setup) const {
  const Subject* row =
      first_where(rows_, [&](auto& one) { return one.name() == name || one.owner->name == name; });
  return row == nullptr ? Relatives{} : still_there(*row->owner, setup);
}

Relatives Families::beside(const Record& record) const {
  return shows_correct(record.verdict) ? still_there(record.case_name, record) : Relatives{};
}

Relatives Families::outlasting(const Subject& row, const Range& among) const {
  if (row.owner->family.empty()) return {};
  std::vector<CudaVersion> beyond;
  bool has_come = false;
  for (const CudaVersion& version : all_versions()) {
    if (row.variant->affects(version) != Truth::no) {
      has_come = true;
    } else if (has_come && among.contains(version) != Truth::no) {
      beyond.push_back(version);
    }
  }
  return still_there(*row.owner, [&](const Subject& relative) {
    Presence most = Presence::none;
    for (const CudaVersion& version : beyond)
      most = std::max(most, presence_in(relative, {.version = version}));
    return most;
  });
}

Presence Families::presence_in(const Subject& row, Setup setup) const {
  // What the other case chose for itself, or alone needed, says nothing of this one.
  if (setup.own_arch) setup.arch.clear();
  if (!row.variant->needs.kokkos) setup.libraries.erase("kokkos");
  if (!row.variant->run.gpu) {
    setup.gpu.reset();
    setup.gpu_arch.clear();
  }
  bool seen_correct = false;
  for (const Record& record : measurements_.at(row.name())) {
    if (record.version.nvcc != setup.version.nvcc || !alike(record, setup, aspects::of_cell) ||
        !alike(record, setup, {Aspect::tools, Aspect::headers, Aspect::values}))
      continue;
    const Finding finding = evidence_of(record).finding;
    if (finding == Finding::bug) return Presence::measured;
    seen_correct = seen_correct || finding == Finding::correct;
  }
  const Expectation due = expected(row, setup);
  if (seen_correct || due.possible.empty() || case_obstacle(row, setup)) return Presence::none;
  return !due.symptoms.empty() && list_is_evidence(row, setup) ? Presence::measured
                                                               : Presence::expected;
}

}  // namespace curepro
