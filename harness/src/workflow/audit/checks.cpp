#include "workflow/audit/checks.hpp"

#include <fmt/format.h>

#include "judge/detectors.hpp"
#include "util/lists.hpp"

namespace curepro {
namespace {

/// Demanglers refuse the long names of real code, so tags are compared as they are mangled. A
/// back reference has another number in each name, and a clone has a suffix.
std::string comparable(std::string_view mangled) {
  static const Pattern reference(R"(S[0-9A-Z]+_)");
  return reference.replace(std::string(mangled.substr(0, mangled.find('.'))), "S_");
}

/// One of the three pointers of __nv_hdl_helper, and the function that it is set to.
struct Pointer {
  std::string_view helper;
  std::string_view manager;
};
constexpr std::array pointers{Pointer{"E9fp_copierE", "E7do_copyE"},
                              Pointer{"E10fp_deleterE", "E9do_deleteE"},
                              Pointer{"E9fp_callerE", "E7do_callE"}};
constexpr std::string_view helper_start = "_ZN12_GLOBAL__N_115__nv_hdl_helperI";
constexpr std::string_view manager_start = "_ZN18__nv_hdl_wrapper_tI";

/// The helpers and managers of one of those pointers, in a set of files. A set may be an addition
/// to another, so that what many programs share is only gone through once.
class PointerUses {
 public:
  PointerUses(const Pointer& pointer, const PointerUses* base) : pointer_(pointer), base_(base) {}

  void add(const CompiledFile& file, size_t place) {
    static const Pattern traits(R"(\A(?:Lb[01]E)+)");
    for (const Symbol& symbol : file.symbols) {
      const std::string& name = symbol.name;
      if (name.starts_with(helper_start) && contains(name, pointer_.helper))
        helpers_[name.substr(0, name.find('.'))].push_back(place);
      const bool is_manager = name.starts_with(manager_start) && contains(name, pointer_.manager) &&
                              !contains(name, ".cold");
      if (is_manager && (!symbol.is_shared || is_first_definition(name)))
        managers_.insert(traits.replace(comparable(name.substr(manager_start.size())), ""));
    }
  }

  /// The first in which a helper of its own files has a part.
  std::optional<Hazard> hazard() const {
    for (const auto& [name, own_places] : helpers_) {
      std::vector<size_t> places;
      if (base_ != nullptr && base_->helpers_.contains(name)) places = base_->helpers_.at(name);
      append(places, own_places);
      if (places.size() < 2) continue;
      const size_t count = managers_of(comparable(name.substr(helper_start.size())));
      if (count == 0 || count >= places.size()) continue;
      return Hazard{places,
                    fmt::format("{} units each have their own {}, and share the code that reads it",
                                places.size(), shorten(demangled(name), 600))};
    }
    return std::nullopt;
  }

 private:
  bool is_first_definition(std::string_view name) {
    return (base_ == nullptr || !base_->shared_.contains(name)) && shared_.insert(name).second;
  }

  size_t managers_starting(const std::string& start) const {
    size_t count = base_ == nullptr ? 0 : base_->managers_starting(start);
    for (auto name = managers_.lower_bound(start);
         name != managers_.end() && name->starts_with(start); ++name)
      ++count;
    return count;
  }

  /// A helper and its managers start with the lambda's tag, which ends in its number; in a manager,
  /// the lambda's type follows.
  size_t managers_of(const std::string& helper) const {
    static const Pattern ends_tag(R"(Lj\d+EE\z)");
    for (size_t end = helper.size();
         (end = helper.rfind("EE", end - 1)) != std::string::npos && end > 0;) {
      const std::string tag = helper.substr(0, end + 2);
      if (!ends_tag.found_in(
              std::string_view(tag).substr(tag.size() - std::min<size_t>(tag.size(), 16))))
        continue;
      const size_t count = managers_starting(tag + "F") + managers_starting(tag + "S_");
      if (count > 0) return count;
    }
    return 0;
  }

  Pointer pointer_;
  const PointerUses* base_;
  std::map<std::string, std::vector<size_t>> helpers_;  ///< each unit's file, by symbol
  std::multiset<std::string> managers_;
  std::set<std::string_view> shared_;
};

/// Files that may all be in one process, and others of which at most one joins them.
struct Linkage {
  std::vector<size_t> shared;
  std::vector<size_t> alternatives;
};

/// Objects are never with what may have been linked from them, and a copy of a file is left out.
std::array<Linkage, 2> linkages_among(const std::vector<CompiledFile>& files) {
  std::array<Linkage, 2> linkages;
  std::set<size_t> seen;
  for (size_t place = 0; place < files.size(); ++place) {
    const CompiledFile& file = files[place];
    const bool is_copy = file.identity != 0 && !seen.insert(file.identity).second;
    if (is_copy || file.kind == BinaryKind::device_code) continue;
    const bool is_object = file.kind == BinaryKind::object;
    const bool is_shared = is_object ? !file.defines_main : file.kind == BinaryKind::library;
    Linkage& linkage = linkages[is_object ? 0 : 1];
    if (is_shared) {
      linkage.shared.push_back(place);
    } else {
      linkage.alternatives.push_back(place);
    }
  }
  return linkages;
}

std::optional<Hazard> first_mismatch(const std::vector<ThrustUse>& uses) {
  std::map<std::pair<std::set<std::string>, bool>, const ThrustUse*> kinds;
  for (const ThrustUse& use : uses) kinds.try_emplace({use.arch_list, use.defines_main}, &use);
  const auto named = [](const ThrustUse* use) {
    Strings names;
    for (const std::string& arch : use->arch_list)
      names.push_back(std::isdigit(arch[0]) != 0 ? "compute_" + arch : arch);
    return join(names, " ");
  };
  for (const auto& [kind, one] : kinds) {
    for (const auto& [other_kind, other] : kinds) {
      if (one->arch_list >= other->arch_list || (one->defines_main && other->defines_main))
        continue;
      return Hazard{{one->place, other->place},
                    fmt::format("Thrust or CUB is used in one unit for {}, and in another for {}",
                                named(one), named(other))};
    }
  }
  return std::nullopt;
}

}  // namespace

bool is_of_lambda(std::string_view symbol) {
  return symbol.starts_with(helper_start) ||
         (symbol.starts_with(manager_start) && contains(symbol, "7managerI"));
}

std::vector<Hazard> lambda_hazards(const std::vector<CompiledFile>& files) {
  std::vector<Hazard> hazards;
  for (const Linkage& linkage : linkages_among(files)) {
    for (const Pointer& pointer : pointers) {
      PointerUses shared(pointer, nullptr);
      for (const size_t place : linkage.shared) shared.add(files[place], place);
      if (const auto hazard = shared.hazard()) hazards.push_back(*hazard);
      for (const size_t place : linkage.alternatives) {
        PointerUses program(pointer, &shared);
        program.add(files[place], place);
        if (const auto hazard = program.hazard()) hazards.push_back(*hazard);
      }
    }
  }
  return hazards;
}

std::vector<Hazard> thrust_hazards(const std::vector<CompiledFile>& files) {
  std::vector<std::vector<ThrustUse>> links(1);  // the first is that of all objects
  for (size_t place = 0; place < files.size(); ++place) {
    const CompiledFile& file = files[place];
    if (file.kind == BinaryKind::device_code) continue;
    const bool is_object = file.kind == BinaryKind::object;
    std::vector<ThrustUse>& uses = is_object ? links.front() : links.emplace_back();
    for (const DeviceUnit& unit : file.units) {
      if (unit.uses_cub) uses.push_back({place, unit.arch_list, is_object && file.defines_main});
    }
  }
  std::vector<Hazard> hazards;
  for (const std::vector<ThrustUse>& uses : links) {
    if (const auto hazard = first_mismatch(uses)) hazards.push_back(*hazard);
  }
  return hazards;
}

std::optional<ThrustUse> thrust_use(size_t place, const CudaCall& call,
                                    const std::vector<Version>& toolkits, SourceReader& sources) {
  static const Pattern includes_thrust(R"(^#include [<"](?:thrust/|cub/(?:cub\.cuh|device/)))");
  const VersionPoint version = point_of(toolkits);
  if (call.language != SourceLanguage::cuda || sources.find(includes_thrust, call, version).empty())
    return std::nullopt;
  return ThrustUse{
      place, call.settings->arch_list(toolkits.empty() ? std::nullopt : std::optional(toolkits[0])),
      sources.has_main(call, version),
      any_of(call.settings->flags, [](auto& flag) { return contains(lower(flag), "-fpic"); })};
}

std::optional<Hazard> thrust_hazard(const std::vector<ThrustUse>& compiles) {
  for (const bool is_for_library : {false, true}) {
    std::vector<ThrustUse> alike = compiles;
    std::erase_if(alike, [&](const ThrustUse& use) {
      return use.is_for_library != is_for_library || use.arch_list.contains("native");
    });
    if (auto hazard = first_mismatch(alike)) return hazard;
  }
  auto hazard = first_mismatch(compiles);
  if (hazard) {
    hazard->why += contains(hazard->why, "native")
                       ? " (the machine that builds decides whether those differ)"
                       : " (it does no harm in a shared library with a runtime of its own)";
    hazard->is_doubtful = true;
  }
  return hazard;
}

}  // namespace curepro
