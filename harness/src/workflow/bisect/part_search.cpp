#include "workflow/bisect/part_search.hpp"

#include "judge/search.hpp"
#include "toolchain/lone_part.hpp"
#include "toolchain/mix.hpp"
#include "util/lists.hpp"

namespace curepro {
namespace {

class PartSearcher {
 public:
  PartSearcher(Context& context, Prober& prober, const Bisection& whole, const std::string& part,
               bool decides_case, const BisectOptions& options)
      : context_(context),
        prober_(prober),
        whole_(whole),
        options_(options),
        decides_case_(decides_case),
        search_{part, whole.history} {
    for (Stop& stop : search_.history) {
      if (stop.evidence && !stop.judged() && stop.evidence->lack == Lack::toolkit)
        stop.evidence.reset();
    }
  }

  PartSearch result() && {
    History& history = search_.history;
    const Toolkits listed = context_.machine->parts();
    for (size_t i = 0; i < history.size(); ++i) {
      const Release* release = history[i].evidence ? nullptr : release_of(history[i].version);
      if (release != nullptr && part_of_release(listed, *release, search_.part)) probe(i);
    }
    do {
      while (const auto next = options_.installed_only ? std::nullopt : next_probe(history))
        probe(*next);
    } while (check_a_doubted_part());
    for (Transition& transition : transitions_in(history)) {
      if (!carried_.contains(transition.from) && !carried_.contains(transition.to)) continue;
      find_cause(transition);
      search_.transitions.push_back(std::move(transition));
    }
    return std::move(search_);
  }

 private:
  /// The judged toolkit before the stop, since a ptxas takes older PTX; or else the first after it.
  ToolkitPtr carrier_of(size_t index) const {
    const Stop* nearest = nullptr;
    for (size_t i = 0; i < whole_.history.size(); ++i) {
      if (whole_.history[i].judged() && (i < index || nearest == nullptr))
        nearest = &whole_.history[i];
    }
    return toolkit_of(context_, *nearest, options_);
  }

  ToolkitPtr part_for(const Stop& stop) const {
    const Release* release = release_of(stop.version);
    if (release == nullptr) return nullptr;
    const ToolkitPtr listed = part_of_release(context_.machine->parts(), *release, search_.part);
    return listed ? listed : context_.machine->install_part(*release, search_.part);
  }

  /// What is not known to depend on the part alone sees the carrier's version, as with any mix.
  ToolkitPtr carried(const Toolkit& part, const ToolkitPtr& carrier) const {
    const auto toolkit = std::make_shared<Toolkit>(*context_.machine->carry(part, carrier));
    if (decides_case_) return toolkit;
    toolkit->name = mix_name(*carrier, part, {search_.part});
    toolkit->version = carrier->version;
    return toolkit;
  }

  void probe(size_t index) {
    Stop& stop = search_.history[index];
    stop.evidence = {.text = "not to be had", .lack = Lack::toolkit};
    try {
      const ToolkitPtr part = part_for(stop);
      if (!part) return;
      const ToolkitPtr carrier = carrier_of(index);
      carried_[index] = carried(*part, carrier);
      search_.carriers[index] = carrier->name;
      stop.toolchain = part->name;
    } catch (const Error& error) {
      return context_.notify.note(trim(error.what()));
    }
    stop.evidence = prober_.probe({carried_.at(index)}).at(0);
  }

  bool check_a_doubted_part() {
    const std::vector<Transition> transitions = transitions_in(search_.history);
    for (const auto& entry : carried_) {
      Stop& stop = search_.history[entry.first];
      const bool is_beside = any_of(transitions, [&](const Transition& transition) {
        return transition.from == entry.first || transition.to == entry.first;
      });
      if (!stop.judged() ||
          !prober_.doubts(*stop.evidence,
                          is_beside ? Prober::Place::beside_transition : Prober::Place::elsewhere))
        continue;
      stop.evidence = prober_.probe_again(entry.second);
      return true;
    }
    return false;
  }

  /// Only where a whole toolkit follows a part in an older carrier does more than the part differ.
  void find_cause(Transition& transition) const {
    const Stop& to = search_.history[transition.to];
    const bool is_blamed = any_of(whole_.transitions, [&](const Transition& wider) {
      return wider.to == transition.to && wider.blame == Strings{search_.part};
    });
    if (carried_.contains(transition.to) || search_.carriers.at(transition.from) == to.toolchain ||
        is_blamed) {
      transition.blame = {search_.part};
      return;
    }
    const std::string mix = fmt::format("the {} of {} in {}", part_title(search_.part),
                                        to.toolchain, search_.carriers.at(transition.from));
    try {
      const Evidence seen =
          prober_
              .probe({mix_toolkits(*carrier_of(transition.from),
                                   *toolkit_of(context_, to, options_), {search_.part})})
              .at(0);
      if (seen.finding == Finding::unknown) throw Error("{}", seen.text);
      if (seen.finding == to.evidence->finding) {
        transition.blame = {search_.part};
      } else {
        transition.blame_note = mix + " does not carry the change";
      }
    } catch (const std::runtime_error& error) {
      transition.blame_note = fmt::format("{} could not be judged ({})", mix, trim(error.what()));
    }
  }

  Context& context_;
  Prober& prober_;
  const Bisection& whole_;
  const BisectOptions& options_;
  bool decides_case_;
  PartSearch search_;
  std::map<size_t, ToolkitPtr> carried_;
};

}  // namespace

PartSearches search_by_parts(Context& context, Prober& prober, const Bisection& whole,
                             const std::string& declared, const BisectOptions& options) {
  if (!any_of(whole.history, &Stop::judged)) return {};
  Strings parts{declared};
  for (const Transition& transition : whole.transitions) {
    if (transition.blame.size() == 1) add_once(parts, transition.blame[0]);
  }
  PartSearches searches;
  for (const std::string& part : parts) {
    if (!has(lone_parts, part)) continue;
    PartSearch search =
        PartSearcher(context, prober, whole, part, part == declared, options).result();
    if (!search.carriers.empty()) searches.push_back(std::move(search));
  }
  return searches;
}

}  // namespace curepro
