#include "workflow/upgrade/upgrade.hpp"

#include "model/arch.hpp"
#include "model/part.hpp"
#include "suite/topics.hpp"
#include "toolchain/architectures.hpp"
#include "workflow/upgrade/workarounds.hpp"

namespace curepro {
namespace {

std::map<std::string, UpgradeRecords> split_by_row(UpgradeRecords&& all) {
  std::map<std::string, UpgradeRecords> by_row;
  for (const auto kind :
       {&UpgradeRecords::own, &UpgradeRecords::published, &UpgradeRecords::just_made}) {
    for (Record& record : all.*kind) (by_row[record.name()].*kind).push_back(std::move(record));
  }
  return by_row;
}

/// The user's records decide, if there is one on either toolkit.
std::vector<SetupChange> changes_of_cell(const RowEvidence& evidence, const CellEnds& ends) {
  const Standings before = evidence.own(ends.from);
  const Standings after = evidence.own(ends.to);
  if (!before.empty() || !after.empty()) return compare_standings(evidence, ends, before, after);
  return compare_standings(evidence, ends, evidence.published(ends.from),
                           evidence.published(ends.to));
}

/// What sets the cell apart from the others that were asked about.
Strings labels_among(const Axes& axes, const CellRequest& cell) {
  Strings labels;
  if (axes.kokkos.size() > 1 && !cell.kokkos.empty()) labels.push_back("Kokkos " + cell.kokkos);
  if (axes.hosts.size() > 1) labels.push_back(cell.host);
  if (axes.archs.size() > 1) labels.push_back(cell.overlay.arch);
  return labels;
}

/// What sets the worst of a cell's setups apart from those that fare better.
Strings labels_among(const std::vector<SetupChange>& changes, const SetupChange& worst) {
  Strings labels;
  for (const SetupChange& other : changes) {
    if (other.shift == worst.shift) continue;
    // A prediction has no setup of its own, and is about that of the record beside it.
    const auto setup_in = [](const SetupChange& change) -> const Setup& {
      return change.to.setup.toolchain.empty() ? change.from.setup : change.to.setup;
    };
    for (const SetupDifference& difference :
         differences(setup_in(worst), setup_in(other), aspects::beside_toolkit))
      add_once(labels, (difference.aspect == Aspect::gpu ? "on " : "") +
                           label_of(setup_in(worst), difference.aspect));
  }
  return labels;
}

bool lacks_asked_arch(const CellRequest& cell) {
  const std::string& arch = cell.overlay.arch;
  const Strings& archs = cell.toolkit->archs;
  return !arch.empty() && arch != arch_of_gpu && !archs.empty() && !has(archs, arch);
}

BugChange compare_cell(const Axes& axes, const RowEvidence& evidence, const CellEnds& ends) {
  const std::vector<SetupChange> changes = changes_of_cell(evidence, ends);
  BugChange worst{*std::ranges::min_element(changes, {}, &SetupChange::shift), ends.to.subject};
  Strings labels = labels_among(axes, ends.to);
  if (const Strings own = labels_among(changes, worst); !own.empty())
    labels.push_back(join(own, ", "));
  worst.setup = join(labels, " ");
  worst.skipped_here = evidence.skip_here(ends.to);
  if (worst.shift == Shift::unknown && lacks_asked_arch(ends.to))
    worst.left_out = "this toolkit cannot build for " + ends.to.overlay.arch;
  return worst;
}

/// By the evidence that the relative's own line would go by.
Presence presence_afterwards(const RowEvidence& evidence, const Subject& relative, CellEnds ends) {
  for (CellRequest* end : {&ends.from, &ends.to}) {
    end->subject = relative;
    if (!relative.variant->needs.kokkos) end->kokkos.clear();
  }
  Presence most = Presence::none;
  for (const SetupChange& change : changes_of_cell(evidence, ends)) {
    if (change.to.finding == Finding::bug)
      most = std::max(most, change.to.measured ? Presence::measured : Presence::expected);
  }
  return most;
}

}  // namespace

ToolkitPtr upgrade_end(const std::string& text, MissingToolkit missing, LocalMachine& machine) {
  // A name comes first, since several toolkits may have the nvcc build that it holds.
  const Toolkits listed = machine.toolkits();
  if (const ToolkitPtr* named = first_where(listed, [&](auto& one) { return one->name == text; }))
    return *named;
  if (!part_named_by(text).empty() ||
      (text.starts_with("cuda-") && std::ranges::count(text, '-') > 1))
    return load_toolkit(text);
  const Version version = parse_version(text);
  const Range range(version.str());
  const Toolkits installed = toolkits_in(listed, range);
  if (!installed.empty()) return installed.back();
  if (missing == MissingToolkit::install)
    return machine.installer().install(*machine.installer().resolve(version.str()).at(0));
  const auto releases = distinct_releases(range);
  if (releases.empty())
    throw Error("no known release is {}; `curepro toolchains available` lists them", text);
  const CudaVersion newest = releases.back()->version();
  return std::make_shared<Toolkit>(Toolkit{
      .name = "cuda-" + newest.nvcc.str(), .version = newest, .archs = archs_of_release(newest)});
}

BugChanges compare_toolkits(Context& context, const Axes& axes, UpgradeRecords records,
                            const Strings& accepted, const Families& families) {
  auto by_row = split_by_row(std::move(records));
  std::map<std::string, RowEvidence> by_name;
  const auto evidence_about = [&](const Subject& row) -> const RowEvidence& {
    return by_name.try_emplace(row.name(), context, row, std::move(by_row[row.name()]))
        .first->second;
  };
  std::map<std::string, std::string> unfixed;
  BugChanges changes;
  for (const Subject& row : axes.subjects) {
    const RowEvidence& evidence = evidence_about(row);
    const Axes of_row{{row},      {axes.toolkits.at(0)}, axes.hosts,
                      axes.archs, axes.overlay,          axes.kokkos};
    for (const CellRequest& cell : cross(of_row)) {
      CellEnds ends{cell, cell};
      ends.to.toolkit = axes.toolkits.at(1);
      BugChange& change = changes.emplace_back(compare_cell(axes, evidence, ends));
      change.accepted = (change.fails() || !change.left_out.empty()) && has(accepted, row.name());
      if (std::string& why = unfixed[row.name()]; why.empty()) why = unfixed_setup(evidence, ends);
      if (change.shift != Shift::goes) continue;
      change.relatives = families.still_there(*row.owner, [&](const Subject& relative) {
        return presence_afterwards(evidence_about(relative), relative, ends);
      });
    }
  }
  judge_workarounds(axes.toolkits[0]->version, unfixed, changes);
  std::ranges::stable_sort(
      changes, {}, [](const BugChange& change) { return impact_rank(change.row.variant->impact); });
  return changes;
}

Coverage upgrade_coverage(const BugChanges& changes) {
  Coverage coverage("row");
  for (const BugChange& change : changes) {
    if (change.fails() && !change.accepted) {
      coverage.fails();
    } else if (!change.left_out.empty() && !change.accepted) {
      coverage.left_out(change.row.name(), change.left_out);
    } else if (change.shift == Shift::unknown || !change.skipped_here.empty()) {
      // It cannot exist afterwards, or it had its bug before, or it is a skip as `run` allows one.
      coverage.accepted();
    } else {
      coverage.passes();
    }
  }
  return coverage;
}

}  // namespace curepro
