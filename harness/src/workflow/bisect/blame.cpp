#include "workflow/bisect/blame.hpp"

#include "toolchain/mix.hpp"
#include "util/lists.hpp"
#include "workflow/bisect/suspects.hpp"

namespace curepro {
namespace {

/// The toolkits on both sides of a transition, and what can be swapped between them.
struct Sides {
  ToolkitPtr older;
  ToolkitPtr newer;
  Strings parts;  ///< the likeliest first
};

Sides sides_of(Context& context, const History& history, const Transition& transition,
               const BisectOptions& options) {
  const Stop& from = history[transition.from];
  const Stop& to = history[transition.to];
  Sides sides{toolkit_of(context, from, options), toolkit_of(context, to, options)};
  const Evidence& failure = *(to.evidence->finding == Finding::bug ? to : from).evidence;
  Strings parts = differing_parts(*sides.older, *sides.newer);
  const CudaLibraries newer = context.machine->libraries(*sides.newer);
  for (const CudaLibrary& library : context.machine->libraries(*sides.older)) {
    const CudaLibrary* other = library_named(newer, library.name);
    // A record says which libraries it used, and a command's evidence does not.
    const auto& used = failure.setup.libraries;
    if (other != nullptr && other->version != library.version && has(part_names(), library.name) &&
        (used.empty() || used.contains(library.name)))
      parts.push_back(library.name);
  }
  sides.parts = likeliest_first(parts, failure);
  return sides;
}

/// In one order whatever the failure, since a mix is named and recorded by it.
Strings in_usual_order(const Strings& parts) {
  Strings ordered = part_names();
  std::erase_if(ordered, [&](const std::string& part) { return !has(parts, part); });
  return ordered;
}

std::vector<Strings> likely_pairs(const Strings& parts) {
  std::vector<Strings> pairs;
  for (size_t second = 1; second < std::min<size_t>(parts.size(), 4); ++second) {
    for (size_t first = 0; first < second; ++first)
      pairs.push_back(in_usual_order({parts[first], parts[second]}));
  }
  return pairs;
}

enum class Way { newer_into_older, older_into_newer };
enum class Effect { carries, does_not_carry, unknown };

class Swapper {
 public:
  Swapper(Prober& prober, Sides sides, const History& history, Transition& transition)
      : prober_(prober), sides_(std::move(sides)), history_(history), transition_(transition) {}

  /// Newer parts go into the older toolkit first. A newer cicc does not go there, since the older
  /// ptxas refuses its PTX, and so a mix that cannot be judged is tried the other way at once.
  bool find_one_part() {
    for (const std::string& part : sides_.parts) {
      const Effect effect = probe(Way::newer_into_older, {part});
      if (effect == Effect::carries ||
          (effect == Effect::unknown && carries(Way::older_into_newer, {part})))
        return accuse({part});
    }
    return false;
  }

  bool find_several_parts() {
    for (const Way way : {Way::newer_into_older, Way::older_into_newer}) {
      const Effect of_all = probe(way, in_usual_order(sides_.parts));
      // If all the parts together leave the behaviour as it was, no fewer are worth trying.
      if (of_all == Effect::does_not_carry) continue;
      for (const Strings& pair : likely_pairs(sides_.parts)) {
        if (carries(way, pair)) return accuse(pair);
      }
      if (of_all == Effect::carries) return accuse(without_needless_parts(way));
    }
    return false;
  }

  /// It takes several parts to bring the change, and one of them may be enough to undo it.
  bool find_one_part_that_undoes() {
    return any_of(sides_.parts, [&](const std::string& part) {
      return carries(Way::older_into_newer, {part}) && accuse({part});
    });
  }

  Strings parts_never_judged() const {
    Strings parts = in_usual_order(sides_.parts);
    std::erase_if(parts, [&](const std::string& part) {
      return any_of(transition_.mixes, [&](const Mix& mix) {
        return has(mix.parts, part) && mix.evidence.finding != Finding::unknown;
      });
    });
    return parts;
  }

 private:
  Strings without_needless_parts(Way way) {
    Strings needed = in_usual_order(sides_.parts);
    for (auto part = sides_.parts.rbegin(); part != sides_.parts.rend(); ++part) {
      Strings fewer = needed;
      std::erase(fewer, *part);
      if (!fewer.empty() && carries(way, fewer)) needed = fewer;
    }
    return needed;
  }

  bool carries(Way way, const Strings& parts) { return probe(way, parts) == Effect::carries; }

  Effect probe(Way way, const Strings& parts) {
    const bool is_forward = way == Way::newer_into_older;
    const Toolkit& base = *(is_forward ? sides_.older : sides_.newer);
    const Toolkit& donor = *(is_forward ? sides_.newer : sides_.older);
    const Mix* mix = first_where(transition_.mixes, [&](const Mix& known) {
      return known.base == base.name && known.parts == parts;
    });
    if (mix == nullptr) {
      const Evidence evidence = prober_.probe({mix_toolkits(base, donor, parts)}).at(0);
      mix = &transition_.mixes.emplace_back(Mix{base.name, donor.name, parts, evidence});
    }
    if (mix->evidence.finding == Finding::unknown) return Effect::unknown;
    const Finding of_donor =
        history_[is_forward ? transition_.to : transition_.from].evidence->finding;
    return mix->evidence.finding == of_donor ? Effect::carries : Effect::does_not_carry;
  }

  bool accuse(const Strings& parts) {
    transition_.blame = parts;
    if (any_of(transition_.mixes, [&](const Mix& mix) {
          return mix.parts.size() < parts.size() && mix.evidence.finding == Finding::unknown;
        }))
      transition_.blame_note = "A smaller set may do: some smaller mixes could not be judged.";
    return true;
  }

  Prober& prober_;
  Sides sides_;
  const History& history_;
  Transition& transition_;
};

}  // namespace

void blame(Context& context, Prober& prober, const History& history, Transition& transition,
           const BisectOptions& options) {
  try {
    Swapper swapper(prober, sides_of(context, history, transition, options), history, transition);
    if (swapper.find_one_part() || swapper.find_several_parts() ||
        swapper.find_one_part_that_undoes())
      return;
    const Strings untried = swapper.parts_never_judged();
    transition.blame_note = fmt::format(
        "No mix that could be judged carries the change. It may lie {}in nvcc itself, or in a test "
        "of its version.",
        untried.empty() ? "" : "in a part that no such mix had (" + join(untried, ", ") + "), ");
  } catch (const Error& error) {
    transition.blame_note = fmt::format("The toolkits could not be mixed: {}", error.what());
  }
}

Toolkits mixes_to_pack(Context& context, const History& history, const Transition& transition,
                       const BisectOptions& options) {
  const Sides sides = sides_of(context, history, transition, options);
  std::vector<Strings> sets = likely_pairs(sides.parts);
  for (const std::string& part : sides.parts) sets.push_back({part});
  add_once(sets, in_usual_order(sides.parts));
  Toolkits mixes;
  for (const Strings& set : sets) mixes.push_back(mix_toolkits(*sides.older, *sides.newer, set));
  if (has(sides.parts, "cicc")) mixes.push_back(mix_toolkits(*sides.newer, *sides.older, {"cicc"}));
  return mixes;
}

}  // namespace curepro
