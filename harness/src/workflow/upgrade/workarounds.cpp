#include "workflow/upgrade/workarounds.hpp"

#include "judge/expectation.hpp"
#include "plan/applicability.hpp"

namespace curepro {
namespace {

std::string setup_label(const Setup& setup) {
  Strings parts;
  for (const Aspect aspect :
       {Aspect::host, Aspect::arch, Aspect::gpu, Aspect::kokkos, Aspect::flags, Aspect::variables})
    parts.push_back(label_of(setup, aspect));
  std::erase(parts, "");
  return join(parts, ", ");
}

bool case_measured_a_fix(const Subject& row, Setup setup, const Toolkit& after) {
  setup.version = after.version;
  setup.libraries["cccl"] = after.cccl;
  const Expectation due = expected(row, setup);
  return due.basis == Basis::measured && due.symptoms.empty() && !due.undecided;
}

/// Any setup in which the row was seen, or is said, to fail, and is not known to be fixed.
std::string unfixed_setup(const Subject& row, const Axes& axes, const Records& measurements) {
  const Toolkit& target = *axes.toolkits.at(1);
  const Records after = records_of_toolkit(target, measurements);
  if (const Record* failing =
          first_where(after, [](auto& record) { return !shows_correct(record.verdict); }))
    return fmt::format("{} still fails with {}", row.name(), setup_label(*failing));

  for (const Record& seen : records_of_toolkit(*axes.toolkits[0], measurements)) {
    const auto is_partner = [&](const Record& record) {
      return alike(seen, record, aspects::beside_toolkit);
    };
    if (shows_bug(seen.verdict) && !any_of(after, is_partner) &&
        !case_measured_a_fix(row, seen, target))
      return fmt::format("{} was seen with {}, and is not measured so afterwards", row.name(),
                         setup_label(seen));
  }

  for (const Symptom& symptom : row.variant->symptoms) {
    const auto refutes = [&](const Record& record) {
      return holds(symptom.when, record) == Truth::yes;
    };
    const bool other_archs_matter = !symptom.when.archs.empty() && axes.archs.empty();
    if (other_archs_matter && symptom.versions.contains(target.version) != Truth::no &&
        !any_of(after, refutes))
      return fmt::format("{} is still expected for {}", row.name(),
                         join(symptom.when.archs, " and "));
  }
  return "";
}

}  // namespace

Records records_of_toolkit(const Toolkit& toolkit, Records records) {
  std::erase_if(records, [&](const Record& record) {
    return record.version.nvcc != toolkit.version.nvcc || record.is_of_mix();
  });
  const Setup installed{.toolkit_hash = toolkit.hash, .headers_hash = toolkit.headers_hash};
  // A patched header may be all that made it correct.
  std::erase_if(records, [&](const Record& record) {
    return shows_correct(record.verdict) && alike(record, installed, {Aspect::tools}) &&
           !alike(record, installed, {Aspect::headers});
  });
  const auto is_of_another = [&](const Record& record) {
    return !alike(record, installed, {Aspect::tools, Aspect::headers});
  };
  if (!all_of(records, is_of_another)) std::erase_if(records, is_of_another);
  return records;
}

// A workaround may serve a sibling too, so it goes only when every row of the case is fixed.
void judge_workarounds(const Axes& axes, const CellRequests& cells,
                       const std::map<std::string, Records>& measurements,
                       std::vector<BugChange>& changes) {
  const auto why_keep = [&](const Subject& row) -> std::string {
    const auto is_fixed = [&](const BugChange& change) {
      return change.name != row.name() ||
             (change.to.measured && change.to.finding == Finding::correct);
    };
    if (!any_of(changes, [&](auto& change) { return change.name == row.name(); }))
      return row.name() + " was not asked about";
    if (!all_of(changes, is_fixed)) return row.name() + " is not measured to be fixed";
    return unfixed_setup(row, axes, measurements.at(row.name()));
  };
  for (size_t i = 0; i < changes.size(); ++i) {
    BugChange& change = changes[i];
    if (change.shift != Shift::goes) continue;
    for (const Subject& row : subjects_of(cells[i].subject.owner)) {
      if (change.why_keep.empty()) change.why_keep = why_keep(row);
    }
    for (const Variant* control : controls_for(cells[i].subject, axes.toolkits[0]->version)) {
      if (change.why_keep.empty() && control->role == Role::workaround)
        change.droppable.push_back(control->name);
    }
  }
}

}  // namespace curepro
