#include "workflow/bisect/bisect.hpp"

#include "judge/search.hpp"
#include "util/lists.hpp"

namespace curepro {
namespace {

const Release& release_at(const Stop& stop, const Range& range) {
  for (const Release* release : distinct_releases(range)) {
    if (release->nvcc == stop.version.nvcc) return *release;
  }
  throw Error("no known release has nvcc {}", stop.version.nvcc.str());
}

History known_history(Context& context, Prober& prober, const Range& range) {
  const Toolkits installed = toolkits_in(context.machine->toolkits(), range);
  const std::vector<Evidence> found = prober.probe(installed);
  History history;
  for (size_t i = 0; i < installed.size(); ++i)
    history.push_back({installed[i]->version, installed[i]->name, false, found[i]});
  for (const Release* release : distinct_releases(range)) {
    if (any_of(installed, [&](auto& toolkit) { return toolkit->version.nvcc == release->nvcc; }))
      continue;
    prober.recall(history.emplace_back(Stop{release->version()}));
  }
  for (Stop& stop : history) stop.predicted_bug = prober.predicts_bug(stop.version);
  std::stable_sort(history.begin(), history.end(),
                   [](auto& a, auto& b) { return a.version.nvcc < b.version.nvcc; });
  return history;
}

void download_and_probe(Context& context, Prober& prober, const Range& range, Stop& stop) {
  const Release& release = release_at(stop, range);
  ToolkitPtr toolkit;
  try {
    toolkit = context.machine->install(release);
    if (!toolkit) throw Error("not to be had");
  } catch (const Error& error) {
    stop.evidence = {.text = lines_of(error.what()).front(), .lack = Lack::toolkit};
    if (contains(error.what(), "\n")) context.notify.note(trim(error.what()));
    if (stop.evidence->text.ends_with(':')) stop.evidence->text = "it does not install";
    return;
  }
  stop.toolchain = toolkit->name;
  stop.evidence = prober.probe({toolkit}).at(0);
}

/// The sides of transitions come first, since checking one may move the transition.
Stop* first_doubted(const Prober& prober, History& history) {
  for (const Transition& transition : transitions_in(history)) {
    for (Stop* stop : {&history[transition.from], &history[transition.to]}) {
      if (prober.doubts(*stop->evidence, Prober::Place::beside_transition)) return stop;
    }
  }
  return first_where(history, [&](const Stop& stop) {
    return stop.judged() && prober.doubts(*stop.evidence, Prober::Place::elsewhere);
  });
}

bool check_a_doubted_stop(Context& context, Prober& prober, History& history) {
  Stop* stop = first_doubted(prober, history);
  if (stop == nullptr) return false;
  const Toolkits here = context.machine->toolkits();
  const ToolkitPtr* toolkit =
      first_where(here, [&](auto& installed) { return installed->name == stop->toolchain; });
  stop->evidence =
      toolkit != nullptr
          ? prober.probe_again(*toolkit)
          : Evidence{Finding::unknown,
                     "its record has too few runs for a failure that comes only now and then"};
  return true;
}

}  // namespace

Lack lack_for(Reason reason) {
  if (reason == Reason::arch_unsupported || reason == Reason::case_skip) return Lack::purpose;
  const bool is_of_host = reason == Reason::host_too_new || reason == Reason::host_missing;
  return is_of_host ? Lack::toolkit : Lack::verdict;
}

Bisection bisect(Context& context, Prober& prober, const BisectOptions& options) {
  History history = known_history(context, prober, options.range);
  if (history.empty())
    throw Error("no toolkit and no known release is in the range {}", options.range.str());
  do {
    while (const auto next = options.installed_only ? std::nullopt : next_probe(history))
      download_and_probe(context, prober, options.range, history[*next]);
  } while (check_a_doubted_stop(context, prober, history));
  return {history, transitions_in(history)};
}

void find_relatives(Bisection& result, const Case& owner, const Families& families) {
  for (Transition& transition : result.transitions) {
    const Stop& to = result.history[transition.to];
    if (to.evidence->finding == Finding::correct)
      transition.relatives = families.still_there(owner, to.evidence->setup);
  }
}

Coverage coverage_of(const Bisection& result) {
  const History& history = result.history;
  const auto judged = std::ranges::count_if(history, &Stop::judged);
  Coverage coverage("nvcc build");
  for (const Stop& stop : history) {
    const std::string name = stop.version.nvcc.str();
    const auto judged_before = static_cast<std::ptrdiff_t>(coverage.judged());
    const bool is_in_a_gap = judged_before > 0 && judged_before < judged;
    if (stop.judged() && judged == 1) {
      coverage.left_out(name, "there is no second result to compare its own with");
    } else if (stop.judged()) {
      coverage.passes();
    } else if (!stop.evidence || stop.evidence->lack == Lack::purpose ||
               (stop.evidence->lack == Lack::toolkit &&
                (is_in_a_gap || !result.transitions.empty()))) {
      coverage.accepted();
    } else {
      coverage.left_out(name, stop.evidence->text);
    }
  }
  return coverage;
}

ToolkitPtr toolkit_of(Context& context, const Stop& stop, const BisectOptions& options) {
  for (const ToolkitPtr& toolkit : context.machine->toolkits()) {
    if (toolkit->name == stop.toolchain) return toolkit;
  }
  if (options.installed_only) throw Error("{} is not installed", stop.toolchain);
  if (ToolkitPtr toolkit = context.machine->install(release_at(stop, options.range)))
    return toolkit;
  throw Error("{} is not to be had", stop.toolchain);
}

}  // namespace curepro
