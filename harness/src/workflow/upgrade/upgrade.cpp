#include "workflow/upgrade/upgrade.hpp"

#include "judge/evidence.hpp"
#include "judge/expectation.hpp"
#include "plan/applicability.hpp"
#include "results/rejudge.hpp"
#include "suite/topics.hpp"
#include "workflow/engine/known_records.hpp"
#include "workflow/upgrade/workarounds.hpp"

namespace curepro {
namespace {

using Standings = std::vector<Standing>;

/// What the case says of the request's toolkit, in the setup of `like` as far as that tells.
Standing predicted_standing(Context& context, CellRequest request, const Setup* like) {
  // With no word of the user's GPU, the case's own measurements answer for theirs.
  const Strings& measured_on = request.subject.owner->measured_arch;
  if (!measured_on.empty()) request.gpu = Gpu{.arch = measured_on[0]};
  if (like != nullptr && like->gpu)
    request.gpu =
        Gpu{.name = *like->gpu, .arch = like->gpu_arch.empty() ? like->arch : like->gpu_arch};
  Setup setup = wanted_setup(request, context);
  auto skip = case_obstacle(request.subject, setup);
  if (!skip) skip = build_obstacle(bare_cell(request).subject(), request.overlay);
  if (skip) return {{Finding::unknown, skip->text}};

  // What depends on things that are not known here is taken to apply.
  if (request.host.empty()) setup.host.clear();
  const Expectation due = expected(request.subject, setup);
  return {{due.undecided || !due.symptoms.empty() ? Finding::bug : Finding::correct},
          due.basis == Basis::measured && !due.undecided};
}

/// A record with one compiler says nothing of a symptom that takes another.
bool leaves_a_symptom_untried(const CellRequest& request, const Record& record) {
  return request.host.empty() &&
         any_of(request.subject.variant->symptoms, [&](const Symptom& symptom) {
           return symptom.when.host && symptom.versions.contains(record.version) != Truth::no &&
                  holds(symptom.when, record) != Truth::yes;
         });
}

/// One for each setup that fits the request and was measured on its toolkit.
Standings recorded_standings(Context& context, const CellRequest& request,
                             const Records& measurements, const Records& unsettled) {
  for (const Record& record : unsettled) {
    if (record.toolchain == request.toolkit->name && record.is_current_for(request.subject) &&
        fits_request(record, request, context))
      return {{evidence_of(record), true}};
  }
  Records fitting = measurements;
  std::erase_if(fitting,
                [&](const Record& record) { return !fits_request(record, request, context); });
  Standings standings;
  for (const Record& record : records_of_toolkit(*request.toolkit, fitting)) {
    if (!shows_correct(record.verdict) || !leaves_a_symptom_untried(request, record))
      standings.push_back({evidence_of(record), true});
  }
  return standings;
}

BugChange change_between(const Standing& from, const Standing& to) {
  BugChange change{.from = from, .to = to, .shift = shift_between(from.finding, to.finding)};
  if (from.setup.toolchain.empty() || to.setup.toolchain.empty()) return change;
  change.also_differs = other_changes(from.setup, to.setup);
  if (change.shift != Shift::goes || change.also_differs.empty()) return change;
  const bool other_host = !alike(from.setup, to.setup, {Aspect::host});
  change.shift = Shift::unknown;
  change.to = {{Finding::unknown,
                fmt::format("correct afterwards, but {}{}", join(change.also_differs, ", and "),
                            other_host ? "; name one compiler with --host" : ""),
                to.setup}};
  return change;
}

/// Pairs each measurement with one of the same setup. One that has no partner is paired with each
/// of another setup, or with the case's word.
std::vector<BugChange> pair_up(const Standings& before, const Standings& after,
                               const std::function<Standing(size_t end, const Setup*)>& predict) {
  if (before.empty() && after.empty())
    return {change_between(predict(0, nullptr), predict(1, nullptr))};
  std::vector<BugChange> pairs;
  std::vector<BugChange> weak;
  for (const Standing& from : after.empty() ? before : Standings{})
    pairs.push_back(change_between(from, predict(1, &from.setup)));
  for (const Standing& to : after) {
    if (before.empty()) pairs.push_back(change_between(predict(0, &to.setup), to));
    const auto is_partner = [&](const Standing& from) {
      return alike(from.setup, to.setup, aspects::beside_toolkit);
    };
    const bool has_partner = any_of(before, is_partner);
    for (const Standing& from : before) {
      if (has_partner && !is_partner(from)) continue;
      // To be correct in some other setup says little, and a failure in any setup says much.
      (!has_partner && to.finding == Finding::correct ? weak : pairs)
          .push_back(change_between(from, to));
    }
  }
  return pairs.empty() ? weak : pairs;
}

/// The worst of the row's setups, labelled with what sets it apart from those that fare better.
BugChange worst_of(const std::vector<BugChange>& pairs) {
  BugChange worst = *std::ranges::min_element(
      pairs, {}, [](const BugChange& pair) { return urgency_rank(pair.shift); });
  Strings labels;
  for (const BugChange& other : pairs) {
    if (other.shift == worst.shift) continue;
    for (const SetupDifference& difference :
         differences(worst.to.setup, other.to.setup, aspects::beside_toolkit))
      add_once(labels, (difference.aspect == Aspect::gpu ? "on " : "") +
                           label_of(worst.to.setup, difference.aspect));
  }
  worst.setup = join(labels, ", ");
  return worst;
}

BugChange compare_row(Context& context, const CellRequest& cell, const Toolkits& ends,
                      const Records& measurements, const Records& unsettled) {
  std::array<CellRequest, 2> requests{cell, cell};
  requests[1].toolkit = ends.at(1);
  return worst_of(pair_up(recorded_standings(context, requests[0], measurements, unsettled),
                          recorded_standings(context, requests[1], measurements, unsettled),
                          [&](size_t end, const Setup* like) {
                            return predicted_standing(context, requests.at(end), like);
                          }));
}

}  // namespace

ToolkitPtr upgrade_end(const std::string& text, MissingToolkit missing, LocalMachine& machine) {
  if (text.starts_with("cuda-") && std::count(text.begin(), text.end(), '-') > 1)
    return load_toolkit(text);
  const Version version = parse_version(text);
  const Range range(version.str());
  const Toolkits installed = toolkits_in(machine.toolkits(), range);
  if (!installed.empty()) return installed.back();
  if (missing == MissingToolkit::install)
    return machine.installer().install(*machine.installer().resolve(version.str()).at(0));
  const auto releases = distinct_releases(range);
  if (releases.empty())
    throw Error("no known release is {}; `curepro toolchains available` lists them", text);
  return std::make_shared<Toolkit>(Toolkit{.name = "cuda-" + releases.back()->nvcc.str(),
                                           .version = releases.back()->version()});
}

Shift shift_between(Finding before, Finding after) {
  if (after == Finding::unknown) return Shift::unknown;
  if (after == Finding::bug) return before == Finding::bug ? Shift::stays : Shift::comes;
  return before == Finding::bug ? Shift::goes : Shift::absent;
}

std::vector<BugChange> compare_toolkits(Context& context, const Axes& axes, Records records,
                                        const Records& unsettled) {
  std::map<std::string, Records> by_row;
  for (Record& record : records) by_row[record.name()].push_back(std::move(record));
  for (const Subject& row : axes.subjects)
    by_row[row.name()] = measurements_of(row, std::move(by_row[row.name()]));

  Axes before = axes;
  before.toolkits = {axes.toolkits.at(0)};
  const CellRequests cells = cross(before);
  std::vector<BugChange> changes;
  for (const CellRequest& cell : cells) {
    BugChange& change = changes.emplace_back(
        compare_row(context, cell, axes.toolkits, by_row[cell.subject.name()], unsettled));
    change.name = cell.subject.name();
    change.title = cell.subject.title();
    change.kind = cell.subject.owner->kind;
    change.impact = cell.subject.variant->impact;
    change.setup = join(
        split(fmt::format(
                  "{} {} {} {}",
                  axes.kokkos.size() > 1 && !cell.kokkos.empty() ? "Kokkos " + cell.kokkos : "",
                  axes.hosts.size() > 1 ? cell.host : "",
                  axes.archs.size() > 1 ? cell.overlay.arch : "", change.setup),
              " "),
        " ");
  }
  judge_workarounds(axes, cells, by_row, changes);
  std::ranges::stable_sort(changes, {},
                           [](const BugChange& change) { return impact_rank(change.impact); });
  return changes;
}

}  // namespace curepro
