#include "workflow/audit/checks.hpp"

#include <fmt/format.h>

#include "util/lists.hpp"

namespace curepro {
namespace {

using Program = std::vector<const CompiledFile*>;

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

/// How many of the `managers` belong to the helper. Both start with the lambda's tag, which ends
/// in its number; in a manager, the lambda's type follows.
size_t managers_of(const std::string& helper, const std::multiset<std::string>& managers) {
  static const Pattern ends_tag(R"(Lj\d+EE\z)");
  for (size_t end = helper.size();
       (end = helper.rfind("EE", end - 1)) != std::string::npos && end > 0;) {
    const std::string tag = helper.substr(0, end + 2);
    if (!ends_tag.found_in(
            std::string_view(tag).substr(tag.size() - std::min<size_t>(tag.size(), 16))))
      continue;
    size_t count = 0;
    for (const std::string& start : {tag + "F", tag + "S_"}) {
      for (auto name = managers.lower_bound(start);
           name != managers.end() && name->starts_with(start); ++name)
        ++count;
    }
    if (count > 0) return count;
  }
  return 0;
}

std::optional<Hazard> pointer_hazard(const Program& program, const Pointer& pointer) {
  static const Pattern traits(R"(\A(?:Lb[01]E)+)");
  std::map<std::string, Strings> helpers;  // each unit's file, by symbol
  std::multiset<std::string> managers;
  std::set<std::string_view> shared;
  for (const CompiledFile* file : program) {
    for (const Symbol& symbol : file->symbols) {
      const std::string& name = symbol.name;
      if (name.starts_with(helper_start) && contains(name, pointer.helper))
        helpers[name.substr(0, name.find('.'))].push_back(file->name);
      const bool is_manager = name.starts_with(manager_start) && contains(name, pointer.manager) &&
                              !contains(name, ".cold");
      if (is_manager && (!symbol.is_shared || shared.insert(name).second))
        managers.insert(traits.replace(comparable(name.substr(manager_start.size())), ""));
    }
  }
  for (const auto& [name, files] : helpers) {
    const size_t count =
        files.size() < 2 ? 0 : managers_of(comparable(name.substr(helper_start.size())), managers);
    if (count == 0 || count >= files.size()) continue;
    Hazard hazard{
        .why = fmt::format("{} units each have their own {}, and share the code that reads it",
                           files.size(), shorten(demangled(name), 600))};
    for (const std::string& file : files) add_once(hazard.files, file);
    return hazard;
  }
  return std::nullopt;
}

/// One unit that uses Thrust.
struct ThrustUse {
  std::string file;
  std::set<std::string> archs;
  bool defines_main = false;
  bool is_for_library = false;
};

std::optional<Hazard> first_mismatch(const std::vector<ThrustUse>& uses) {
  std::map<std::pair<std::set<std::string>, bool>, const ThrustUse*> kinds;
  for (const ThrustUse& use : uses) kinds.try_emplace({use.archs, use.defines_main}, &use);
  const auto named = [](const ThrustUse* use) {
    return use->archs.empty() ? "nvcc's default" : fmt::format("{}", fmt::join(use->archs, " "));
  };
  for (const auto& [kind, one] : kinds) {
    for (const auto& [other_kind, other] : kinds) {
      if (one->archs >= other->archs || (one->defines_main && other->defines_main)) continue;
      Hazard hazard{{one->file},
                    fmt::format("Thrust or CUB is used in one unit for {}, and in another for {}",
                                named(one), named(other))};
      add_once(hazard.files, other->file);
      return hazard;
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<Program> programs_among(const std::vector<CompiledFile>& files) {
  std::map<BinaryKind, Program> by_kind;
  Program mains;
  std::set<size_t> seen;
  for (const CompiledFile& file : files) {
    if (file.identity != 0 && !seen.insert(file.identity).second) continue;
    (file.kind == BinaryKind::object && file.defines_main ? mains : by_kind[file.kind])
        .push_back(&file);
  }
  std::vector<Program> programs{by_kind[BinaryKind::object], by_kind[BinaryKind::library]};
  for (const CompiledFile* main : mains)
    programs.emplace_back(by_kind[BinaryKind::object]).push_back(main);
  for (const BinaryKind kind : {BinaryKind::program, BinaryKind::plug_in}) {
    for (const CompiledFile* file : by_kind[kind])
      programs.emplace_back(by_kind[BinaryKind::library]).push_back(file);
  }
  return programs;
}

bool is_of_lambda(std::string_view symbol) {
  return symbol.starts_with(helper_start) ||
         (symbol.starts_with(manager_start) && contains(symbol, "7managerI"));
}

std::optional<Hazard> lambda_hazard(const Program& program) {
  for (const Pointer& pointer : pointers) {
    if (auto hazard = pointer_hazard(program, pointer)) return hazard;
  }
  return std::nullopt;
}

std::set<std::string> arch_numbers(const DeviceUnit& unit) {
  std::set<std::string> numbers;
  for (const std::string& arch : unit.archs)
    numbers.insert(
        "sm" + arch.substr(arch.find('_'), arch.find_last_of("0123456789") + 1 - arch.find('_')));
  return numbers;
}

std::optional<Hazard> thrust_hazard(const Program& program) {
  std::map<const CompiledFile*, std::vector<ThrustUse>> by_file;  // null for all objects
  for (const CompiledFile* file : program) {
    for (const DeviceUnit& unit : file->units) {
      if (unit.uses_cub && !unit.archs.empty())
        by_file[file->kind == BinaryKind::object ? nullptr : file].push_back(
            {file->name, arch_numbers(unit)});
    }
  }
  for (const auto& [file, uses] : by_file) {
    if (auto hazard = first_mismatch(uses)) return hazard;
  }
  return std::nullopt;
}

std::optional<Hazard> thrust_hazard(const std::vector<CudaCall>& calls, const VersionPoint& version,
                                    SourceReader& sources) {
  static const Pattern includes_thrust(R"(^#include [<"](?:thrust/|cub/(?:cub\.cuh|device/)))");
  static const Pattern entry_point(R"(\bint\s+main\s*\()");
  std::vector<ThrustUse> uses;
  std::set<fs::path> seen;
  for (const CudaCall& call : calls) {
    // A source that is built twice goes into two programs.
    const bool may_count = call.source.extension() == ".cu" || has(call.flags, "-x=cu");
    if (may_count && !sources.find(includes_thrust, call, version).empty() &&
        seen.insert(call.source).second)
      uses.push_back(
          {call.source, call.archs, !sources.find(entry_point, call, version).empty(),
           any_of(call.flags, [](auto& flag) { return contains(lower(flag), "-fpic"); })});
  }
  for (const bool is_for_library : {false, true}) {
    std::vector<ThrustUse> alike = uses;
    std::erase_if(alike,
                  [&](const ThrustUse& use) { return use.is_for_library != is_for_library; });
    if (auto hazard = first_mismatch(alike)) return hazard;
  }
  auto hazard = first_mismatch(uses);
  if (hazard) {
    hazard->why += " (it does no harm in a shared library with a runtime of its own)";
    hazard->is_doubtful = true;
  }
  return hazard;
}

}  // namespace curepro
