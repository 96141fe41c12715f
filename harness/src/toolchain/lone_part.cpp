#include "toolchain/lone_part.hpp"

#include "toolchain/identify.hpp"
#include "toolchain/part_files.hpp"
#include "toolchain/part_release.hpp"
#include "util/lists.hpp"

namespace curepro {
namespace {

/// Empty if the file is called like no compiler.
std::string part_in_file(const fs::path& file) {
  for (const fs::path& name : {file, real_path(file)}) {
    if (contains(name.filename().native(), "ptxas")) return "ptxas";
    if (std::string part = compiler_called(name); !part.empty()) return part;
  }
  return "";
}

/// As `identify_part` has put it into the name.
Version own_build_of(const Toolkit& part) {
  return parse_version(part.name.substr(part.name.find('-') + 1));
}

RegistryEntry& enrol_part(Registry& registry, RegistryEntry added, const std::string& hash) {
  const auto is_same_file = [&](const RegistryEntry& entry) {
    return entry.part == added.part && entry.root == added.root;
  };
  // Another release in the same place must not go by the old one's name.
  std::erase_if(registry, [&](const RegistryEntry& entry) {
    return is_same_file(entry) && entry.nvcc != added.nvcc;
  });
  if (RegistryEntry* same = first_where(registry, is_same_file)) return *same;
  if (RegistryEntry* twin = first_where(registry, [&](const RegistryEntry& entry) {
        return entry.part == added.part && entry.nvcc == added.nvcc &&
               listed_part(entry).hash == hash;
      }))
    return *twin;
  added.name = unused_name(registry, added.nvcc, added.part);
  return registry.emplace_back(std::move(added));
}

}  // namespace

Paths lone_parts_at(const fs::path& place) {
  if (toolkit_root(place)) return {};
  if (!is_folder(place)) return part_in_file(place).empty() ? Paths{} : Paths{place};
  Paths programs;
  for (const fs::path& folder : {place, place / "bin"}) {
    for (const fs::path& file : list_folder(folder)) {
      if (compiler_called(file) == "ptxas" && is_file(file)) add_once(programs, real_path(file));
    }
  }
  return programs;
}

ToolkitPtr add_lone_part(const fs::path& file, const std::vector<ListedUse>& uses) {
  const std::string kind = part_in_file(file);
  if (kind.empty()) throw Error("{} is not called like any compiler of CUDA", file.string());
  const Toolkit part = identify_part(kind, file);
  if (!part.damage.empty())
    throw Error("{} cannot be used as {}: {}", file.string(), one_part(kind), part.damage);
  RegistryEntry added{.root = part.parts.at(kind),
                      .origin = Origin::added,
                      .nvcc = own_build_of(part),
                      .part = kind};
  edit_registry([&](Registry& registry) {
    RegistryEntry& entry = enrol_part(registry, added, part.hash);
    for (const ListedUse& use : uses) add_once(entry.uses, use);
    added = entry;
  });
  return std::make_shared<Toolkit>(listed_part(added));
}

void forget_environment(const fs::path& environment) {
  edit_registry([&](Registry& registry) {
    for (RegistryEntry& entry : registry)
      std::erase_if(entry.uses,
                    [&](const ListedUse& use) { return use.environment == environment; });
    std::erase_if(registry, [&](const RegistryEntry& entry) {
      return !entry.part.empty() && !entry.installed() && is_inside(entry.root, environment) &&
             !is_file(entry.root);
    });
  });
}

Toolkit listed_part(const RegistryEntry& entry) {
  Toolkit part = identify_part(entry.part, entry.root);
  if (part.damage.empty() && entry.installed() && part.hash != entry.installed_hash) {
    part.damage = "it has changed since it was installed; remove it and install it again";
  } else if (part.damage.empty() && !entry.installed() && own_build_of(part) != entry.nvcc) {
    part.damage = fmt::format("{} is now of {}; add it again to list it as that",
                              entry.root.string(), own_build_of(part).str());
  }
  part.version = place_part(entry.part, entry.nvcc);
  part.name = entry.name;
  part.origin = entry.origin;
  return part;
}

Toolkits load_parts() {
  Toolkits parts;
  for (const RegistryEntry& entry : read_registry()) {
    if (has(lone_parts, entry.part)) parts.push_back(std::make_shared<Toolkit>(listed_part(entry)));
  }
  sort_toolkits(parts);
  return parts;
}

ToolkitPtr load_part(const std::string& name) {
  Strings names;
  for (const RegistryEntry& entry : read_registry()) {
    if (!has(lone_parts, entry.part)) continue;
    if (entry.name == name) return std::make_shared<Toolkit>(listed_part(entry));
    names.push_back(entry.name);
  }
  throw Error("there is no toolchain named {}; the parts that are here alone: {}", name,
              names.empty() ? "none" : join(names, ", "));
}

ToolkitPtr part_of_release(const Toolkits& parts, const Release& release, const std::string& part) {
  const std::optional<Version> build = part_build_in(release, part);
  if (!build) return nullptr;
  const Version nvcc = place_part(part, *build).nvcc;
  const ToolkitPtr* found = first_where(parts, [&](const ToolkitPtr& listed) {
    return only_part_of(*listed) == part && listed->version.nvcc == nvcc && listed->damage.empty();
  });
  return found == nullptr ? nullptr : *found;
}

std::string one_part(const std::string& part) {
  return (part.starts_with("nv") ? "an " : "a ") + part_title(part);
}

}  // namespace curepro
