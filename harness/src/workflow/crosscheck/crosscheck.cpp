#include "workflow/crosscheck/crosscheck.hpp"

#include "model/arch.hpp"
#include "util/progress.hpp"
#include "util/work_queue.hpp"
#include "workflow/hunt/targets.hpp"

namespace curepro {
namespace {

/// One bug can make thousands of slices wrong, and each takes about a second to study.
constexpr size_t most_studied = 300;

/// The units of one toolkit, architecture and list of flags, from their slices to their findings.
class SetupCheck {
 public:
  SetupCheck(Context& context, Bench& bench, const CrosscheckSetting& setting,
             const std::vector<PtxUnit>& units, CrosscheckReport& report)
      : context_(context),
        bench_(bench),
        setting_(setting),
        units_(units),
        report_(report),
        target_{.toolchain = {units[0].toolkit},
                .arch = units[0].arch,
                .ptxas_flags = units[0].flags,
                .keeps_to_ptx = true} {}

  void run() {
    if (const std::string problem = prepare(); !problem.empty()) return leave_all_out(problem);
    const SliceCache cache(setting_.cache, target_, context_.options.fresh);
    pass_ = pass_over_slices(bench_, target_, units_, cache, context_.options.threads(),
                             context_.notify, setting_.on_distinct);
    report_.tallies.push_back({target_.toolkit().name, target_.arch, target_.ptxas_flags,
                               target_.gpu ? target_.gpu->name : "", pass_.counts});
    for (size_t i = 0; i < units_.size(); ++i) {
      report_.inputs[units_[i].input].instructions_checked += pass_.checked[i];
      if (!pass_.damage[i].empty()) leave_out(units_[i], pass_.damage[i]);
    }
    if (!target_.gpu) leave_all_out("its slices were not run");
    if (pass_.troubled.empty()) return;
    study_wrong_slices();
    place_troubled_slices();
  }

  void leave_all_out(const std::string& why) {
    for (const PtxUnit& unit : units_) leave_out(unit, why);
  }

 private:
  void leave_out(const PtxUnit& unit, const std::string& why) {
    add_once(report_.inputs[unit.input].problems, why);
  }

  /// Why the target cannot be used; empty if it can.
  std::string prepare() {
    const Gpu* gpu = first_where(setting_.gpus, [&](const Gpu& one) {
      return arch_fit(target_.arch, one.arch) == ArchFit::machine_code;
    });
    if (gpu == nullptr && !setting_.gpus.empty())
      return fmt::format("no GPU here runs machine code for {}; --pack takes it to one that does",
                         target_.arch);
    if (gpu != nullptr) target_.gpu = *gpu;
    if (const std::string problem = equip_target(context_, bench_, target_); !problem.empty())
      return fmt::format("{} cannot check it: {}", target_.toolkit().name, problem);
    if (!attempt_all(bench_, target_, {trivial_kernel()}, settings_for_slices()).at(0).passed())
      return "the GPU gives a wrong result even for a kernel that only stores a 1";
    return "";
  }

  HuntTargets other_targets() {
    HuntTargets others;
    for (const ToolkitPtr& toolkit : setting_.others) {
      HuntTarget other = target_;
      other.toolchain = {toolkit};
      if (toolkit->version.nvcc != target_.toolkit().version.nvcc &&
          equip_target(context_, bench_, other).empty())
        others.push_back(std::move(other));
    }
    return others;
  }

  HuntTarget target_for_studies() {
    HuntTarget with_nvcc = target_;
    with_nvcc.keeps_to_ptx = false;
    return setting_.wants_cases && equip_target(context_, bench_, with_nvcc).empty() ? with_nvcc
                                                                                     : target_;
  }

  /// The shortest first, since those are the quickest, and are mostly parts of the longer ones.
  void study_wrong_slices() {
    std::multimap<size_t, std::string> wrong;
    for (auto& [digest, troubled] : pass_.troubled) {
      if (troubled.result.wrong_round)
        wrong.emplace(troubled.slice.kernel.statements.size(), digest);
    }
    if (wrong.empty()) return;
    MiscompileStudy study(bench_, target_for_studies(), other_targets(), setting_.known);
    Progress progress(context_.notify, "studying wrong slices",
                      std::min(wrong.size(), most_studied));
    std::mutex mutex;
    WorkQueue cores(context_.options.threads());
    for (size_t count = 0; const auto& [size, digest] : wrong) {
      TroubledSlice& troubled = pass_.troubled.at(digest);
      if (++count > most_studied) {
        troubled.result.problem =
            fmt::format("more slices are wrong than the {} that were studied", most_studied);
        continue;
      }
      cores.add([&, digest = digest] {
        MiscompileStudy::Found found = study.all_in(troubled.slice, troubled.result);
        troubled.result.problem = found.doubt;
        const std::lock_guard lock(mutex);
        studied_[digest] = std::move(found.miscompiles);
        progress.advance({});
      });
    }
    cores.finish();
  }

  void place_troubled_slices() {
    SliceOrigins origins;
    for (const auto& [digest, troubled] : pass_.troubled) {
      for (const Miscompile& found : studied_[digest]) origins[digest].push_back(found.origin);
      if (!troubled.result.problem.empty()) origins[digest].push_back(-1);
    }
    std::vector<std::vector<SlicePlace>> places(units_.size());
    WorkQueue cores(context_.options.threads());
    for (size_t i = 0; i < units_.size(); ++i)
      cores.add([&, i] { places[i] = places_of_troubled(units_[i], pass_, origins); });
    cores.finish();
    for (size_t i = 0; i < units_.size(); ++i) {
      std::ranges::stable_sort(places[i], {}, &SlicePlace::ptx_line);
      for (const SlicePlace& place : places[i]) add_place(units_[i], place);
    }
  }

  /// Slices overlap, so several show the same fault in one place.
  void add_place(const PtxUnit& unit, const SlicePlace& place) {
    const std::vector<Miscompile>& studied = studied_.at(place.digest);
    if (place.fault == studied.size())
      return leave_out(unit, pass_.troubled.at(place.digest).result.problem);
    const Miscompile& found = studied[place.fault];
    const std::string cause =
        found.study.known.empty() ? found.study.causes.principal() : found.study.known;
    if (!placed_
             .emplace(unit.input, place.kernel, place.file,
                      place.line > 0 ? place.line : place.ptx_line, cause)
             .second)
      return;
    Strings key = found.expression;
    append(key, found.workarounds);
    append(key, found.right_with);
    const auto [number, is_new] = numbers_.try_emplace(key, report_.miscompiles.size());
    if (is_new) report_.miscompiles.push_back(found);
    const bool is_accepted =
        !found.fitting_cases.empty() &&
        all_of(found.fitting_cases, [&](auto& name) { return has(setting_.accepted_cases, name); });
    report_.findings.push_back({number->second, unit.input, place, is_accepted});
  }

  Context& context_;
  Bench& bench_;
  const CrosscheckSetting& setting_;
  const std::vector<PtxUnit>& units_;
  CrosscheckReport& report_;
  HuntTarget target_;
  SlicePass pass_;
  std::map<std::string, std::vector<Miscompile>> studied_;  ///< by digest
  std::set<std::tuple<size_t, std::string, std::string, int, std::string>> placed_;
  std::map<Strings, size_t> numbers_;  ///< of the report's miscompiles
};

}  // namespace

Coverage CrosscheckReport::coverage() const {
  std::set<size_t> failing;
  for (const CrosscheckFinding& finding : findings) {
    if (!finding.accepted) failing.insert(finding.input);
  }
  Coverage coverage("file");
  for (size_t i = 0; i < inputs.size(); ++i) {
    const CheckedInput& input = inputs[i];
    if (failing.contains(i)) {
      coverage.fails();
    } else if (!input.problems.empty() && !input.accepted) {
      coverage.left_out(input.name, input.problems[0]);
    } else if (input.instructions_checked > 0) {
      coverage.passes();
    } else {
      coverage.accepted();
    }
  }
  return coverage;
}

KnownCauses known_causes_for(const Subjects& suite, const std::vector<PtxUnit>& units,
                             const Toolkits& others) {
  std::map<std::string, HuntTarget> by_label;
  for (const PtxUnit& unit : units) {
    Toolkits toolkits = others;
    toolkits.push_back(unit.toolkit);
    for (const ToolkitPtr& toolkit : toolkits) {
      const HuntTarget target{{toolkit}, unit.arch};
      by_label.emplace(target.label(), target);
    }
  }
  HuntTargets targets;
  for (const auto& [label, target] : by_label) targets.push_back(target);
  return known_causes(suite, targets);
}

CrosscheckReport crosscheck(Context& context, Bench& bench, PtxInputs given,
                            const CrosscheckSetting& setting) {
  CrosscheckReport report{std::move(given.inputs)};
  std::map<std::tuple<std::string, fs::path, std::string, Strings>, std::vector<PtxUnit>> by_setup;
  for (const PtxUnit& unit : given.units)
    by_setup[{unit.toolkit->name, unit.toolkit->root, unit.arch, unit.flags}].push_back(unit);
  for (const auto& [setup, units] : by_setup) {
    SetupCheck check(context, bench, setting, units, report);
    try {
      check.run();
    } catch (const GpuStopped& stopped) {
      check.leave_all_out(stopped.what());
    }
  }
  return report;
}

}  // namespace curepro
