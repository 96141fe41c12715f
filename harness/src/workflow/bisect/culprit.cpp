#include "workflow/bisect/culprit.hpp"

#include <numeric>

#include "judge/smallest_set.hpp"
#include "toolchain/mix.hpp"
#include "util/os/scratch.hpp"
#include "workflow/bisect/blame.hpp"
#include "workflow/bisect/culprit_case.hpp"

namespace curepro {
namespace {

/// Objects of the two toolkits do not make a program that can be judged.
class Unmixable : public Error {
  using Error::Error;
};

struct Contenders {
  ToolkitPtr good;
  ToolkitPtr bad;
  ToolkitPtr linker;
  ToolkitPtr oldest;
};

/// The linker, which owns all that the stand-in leads to.
Toolkit owner_of_all(const Contenders& toolkits, const SplitNvcc& nvcc, Machine& machine) {
  Toolkit all = *toolkits.linker;
  for (const fs::path& home : nvcc.real_homes()) append(all.linked_roots, {home, real_path(home)});
  for (const ToolkitPtr& side : {toolkits.good, toolkits.bad}) {
    append(all.linked_roots, side->linked_roots);
    all.linked_roots.push_back(real_path(side->root));
    for (const CudaLibrary& library : machine.libraries(*side)) {
      if (!library.prefix.empty()) all.linked_roots.push_back(real_path(library.prefix));
    }
  }
  return all;
}

class CulpritSearch {
 public:
  CulpritSearch(Context& context, CommandProber& prober, Contenders toolkits, Culprits& result)
      : context_(context),
        prober_(prober),
        toolkits_(std::move(toolkits)),
        result_(result),
        nvcc_(work_.path(), home_of(toolkits_.linker), home_of(toolkits_.good),
              home_of(toolkits_.bad)),
        linker_(owner_of_all(toolkits_, nvcc_, *context.machine)) {}

  void run() {
    const Indexes all = list_sources();
    if (!ever_fails(all, Objects::fresh))
      throw Unmixable(
          "the command passes if {} compiles nvcc's sources and {} does all else, so look at the "
          "link, and at the files that only the host compiler compiles",
          toolkits_.bad->name, toolkits_.linker->name);
    Indexes found = smallest_of(all);
    Indexes rest;
    std::ranges::set_difference(all, found, std::back_inserter(rest));
    if (!rest.empty() && probe(rest, Care::search, objects_).finding == Finding::bug &&
        probe(rest, Care::search, Objects::fresh).finding == Finding::bug) {
      Indexes other = smallest_of(rest);
      if (other.size() < found.size()) std::swap(found, other);
      result_.notes.push_back("It also fails with these alone, and maybe with more: " +
                              join(names_of(other), ", "));
    }
    result_.files = names_of(found);
    const UserCommand& command = prober_.command();
    offer_a_case({.sources = sources_,
                  .culprits = found,
                  .need_scratch = need_scratch_,
                  .has_gpu = !context_.machine->driver().gpus.empty(),
                  .hang_seconds = command.rules.hang_is_bug ? command.seconds : 0},
                 result_);
  }

 private:
  enum class Objects { reused, fresh };

  fs::path home_of(const ToolkitPtr& toolkit) { return prober_.home_of(toolkit, work_.path()); }

  Indexes list_sources() {
    const Evidence all_good = probe({}, Care::search, Objects::fresh);
    sources_ = nvcc_.compiles();
    result_.sources = sources_.size();
    if (sources_.empty())
      throw Error(
          "the command compiles no source through the nvcc on PATH, in CUDA_HOME or in CUDACXX; it "
          "has to build anew in each run, such as in $CUREPRO_SCRATCH");
    if (all_good.finding != Finding::correct)
      throw Unmixable("with nvcc's sources compiled by {}, and all else done by {}, {}",
                      toolkits_.good->name, toolkits_.linker->name, all_good.text);
    Indexes all(sources_.size());
    std::iota(all.begin(), all.end(), 0);
    return all;
  }

  Strings names_of(const Indexes& set) const {
    Strings names;
    for (const size_t index : set) names.push_back(sources_[index].name);
    return names;
  }

  Evidence probe(const Indexes& set, Care care, Objects objects) {
    context_.notify.progress(fmt::format("running the command with {} from {}",
                                         plural(set.size(), "source"), toolkits_.bad->name));
    if (asked_.insert(set).second) ++result_.probes;
    return prober_.probe_split(linker_, *toolkits_.oldest, nvcc_,
                               {names_of(set), objects == Objects::reused}, care,
                               [&](const CommandRun& run) { take(run, set); });
  }

  /// Throws Error for a run that did not build everything anew.
  void take(const CommandRun& run, const Indexes& bad) {
    need_scratch_.insert(run.use.need_scratch.begin(), run.use.need_scratch.end());
    std::map<std::string, SeenCompile> made;
    for (const SeenCompile& seen : nvcc_.compiles()) made[seen.name] = seen;
    for (const SeenCompile& source : sources_) {
      if (run.result.ok() && !made.contains(source.name))
        throw Error(
            "the command does not compile {} in each run; it has to build anew, such as in "
            "$CUREPRO_SCRATCH, and with no compiler cache",
            source.name);
    }
    if (bad.size() != 1) return;
    // A build may compile one source in several ways, and the case needs the one that fails.
    if (const SeenCompile& own = made[sources_[bad[0]].name]; own.failed) sources_[bad[0]] = own;
  }

  bool fails(const Indexes& set, Care care, Objects objects) {
    const Evidence evidence = probe(set, care, objects);
    if (evidence.finding == Finding::unknown)
      throw Unmixable("with {} of {} compiled by {}, {}", set.size(),
                      plural(sources_.size(), "source"), toolkits_.bad->name, evidence.text);
    return evidence.finding == Finding::bug;
  }

  /// A failure that was seen is sure, but a run that passed may have been luck.
  bool ever_fails(const Indexes& set, Objects objects) {
    return fails(set, Care::search, objects) || fails(set, Care::confirm, objects);
  }

  /// Whether the set fails, and none does that has one source less.
  static bool is_smallest(const Indexes& set,
                          const std::function<bool(const Indexes&)>& fails_with) {
    return fails_with(set) && !any_of(set, [&](size_t spared) {
             Indexes fewer = set;
             std::erase(fewer, spared);
             return fails_with(fewer);
           });
  }

  std::optional<Indexes> search(const Indexes& candidates) {
    for (const Care care : {Care::search, Care::confirm, Care::confirm}) {
      auto found = smallest_failing_set(
          candidates, [&](const Indexes& set) { return fails(set, care, objects_); });
      if (found &&
          is_smallest(*found, [&](auto& set) { return fails(set, Care::confirm, objects_); }))
        return found;
    }
    return std::nullopt;
  }

  /// Reused objects only suggest an answer, which has to hold with every source compiled anew.
  std::optional<Indexes> search_quickly(const Indexes& candidates) {
    try {
      auto found = search(candidates);
      const auto fails_afresh = [&](const Indexes& set) {
        return set == found ? ever_fails(set, Objects::fresh)
                            : fails(set, Care::search, Objects::fresh);
      };
      if (found && is_smallest(*found, fails_afresh)) return found;
    } catch (const Unmixable&) {
      // That too may come of a reused object.
    }
    return std::nullopt;
  }

  Indexes smallest_of(const Indexes& candidates) {
    if (objects_ == Objects::reused) {
      if (const auto found = search_quickly(candidates)) return *found;
      context_.notify.note("this build cannot reuse objects, so each run compiles every source");
      objects_ = Objects::fresh;
    }
    if (const auto found = search(candidates)) return *found;
    throw Error("the results contradict each other; if the failure is rare, raise --repeat");
  }

  Context& context_;
  CommandProber& prober_;
  Contenders toolkits_;
  Culprits& result_;
  Scratch work_;
  SplitNvcc nvcc_;
  Toolkit linker_;
  Objects objects_ = Objects::reused;
  std::vector<SeenCompile> sources_;
  std::set<Indexes> asked_;
  std::set<fs::path> need_scratch_;
};

/// The toolkit that a blamed mix was made from, and that mix.
Contenders with_blamed_parts_alone(const Contenders& whole, const Transition& transition) {
  const auto is_carrier = [&](const Mix& mix) {
    const Finding of_donor = mix.donor == whole.bad->name ? Finding::bug : Finding::correct;
    return mix.parts == transition.blame && mix.evidence.finding == of_donor;
  };
  if (first_where(transition.mixes, is_carrier)->base == whole.good->name)
    return {whole.good, mix_toolkits(*whole.good, *whole.bad, transition.blame), whole.good,
            whole.oldest};
  return {mix_toolkits(*whole.bad, *whole.good, transition.blame), whole.bad, whole.bad,
          whole.oldest};
}

}  // namespace

void find_culprits(Context& context, CommandProber& prober, const History& history,
                   Transition& transition, const BisectOptions& options) {
  Culprits& result = transition.culprits.emplace();
  try {
    const ToolkitPtr older = toolkit_of(context, history[transition.from], options);
    const ToolkitPtr newer = toolkit_of(context, history[transition.to], options);
    const bool breaks = history[transition.to].evidence->finding == Finding::bug;
    // A newer toolkit links the objects of an older one, and not the other way round.
    const Contenders whole{breaks ? older : newer, breaks ? newer : older, newer, older};
    try {
      return CulpritSearch(context, prober, whole, result).run();
    } catch (const Unmixable& error) {
      result.notes = {fmt::format("Objects of the two toolkits do not tell: {}.", error.what())};
    }
    if (transition.mixes.empty()) blame(context, prober, history, transition, options);
    if (transition.blame.empty()) throw Error("no part of the toolkit can be swapped instead");
    result.notes.push_back(fmt::format("So only {} is swapped.", join(transition.blame, " + ")));
    CulpritSearch(context, prober, with_blamed_parts_alone(whole, transition), result).run();
  } catch (const Error& error) {
    result.notes.push_back(fmt::format("No file is named: {}.", error.what()));
  }
}

}  // namespace curepro
