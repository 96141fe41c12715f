#include "toolchain/lone_ptxas.hpp"

#include "toolchain/identify.hpp"
#include "toolchain/releases.hpp"
#include "util/lists.hpp"

namespace curepro {

Paths lone_ptxas_at(const fs::path& place) {
  if (toolkit_root(place)) return {};
  if (!is_folder(place)) {
    const auto is_called_so = [](const fs::path& file) {
      return file.filename().native().find("ptxas") != std::string::npos;
    };
    return is_called_so(place) || is_called_so(real_path(place)) ? Paths{place} : Paths{};
  }
  Paths programs;
  for (const fs::path& folder : {place, place / "bin"}) {
    for (const fs::path& file : list_folder(folder)) {
      const std::string name = file.filename();
      if (name == "ptxas" ? is_file(file) : name.starts_with("ptxas-") && is_executable(file))
        add_once(programs, real_path(file));
    }
  }
  return programs;
}

ToolkitPtr add_lone_ptxas(const fs::path& program) {
  const Toolkit ptxas = identify_ptxas(program);
  if (!ptxas.damage.empty())
    throw Error("{} cannot be used as a ptxas: {}", program.string(), ptxas.damage);
  RegistryEntry added{.root = ptxas.parts.at("ptxas"),
                      .origin = Origin::added,
                      .nvcc = ptxas.version.nvcc,
                      .part = "ptxas"};
  edit_registry([&](Registry& registry) {
    // Another release in the same place must not go by the old one's name.
    std::erase_if(registry, [&](const RegistryEntry& entry) {
      return entry.part == added.part && entry.root == added.root && entry.nvcc != added.nvcc;
    });
    const RegistryEntry* twin = first_where(registry, [&](const RegistryEntry& entry) {
      return entry.part == added.part && entry.root == added.root;
    });
    if (twin == nullptr) {
      twin = first_where(registry, [&](const RegistryEntry& entry) {
        return entry.part == added.part && entry.nvcc == added.nvcc &&
               listed_ptxas(entry).hash == ptxas.hash;
      });
    }
    if (twin != nullptr) {
      added = *twin;
    } else {
      added.name = unused_name(registry, added.nvcc, added.part);
      registry.push_back(added);
    }
  });
  return std::make_shared<Toolkit>(listed_ptxas(added));
}

Toolkit listed_ptxas(const RegistryEntry& entry) {
  Toolkit ptxas = identify_ptxas(entry.root);
  if (ptxas.damage.empty() && ptxas.version.nvcc != entry.nvcc) {
    ptxas.damage = fmt::format("{} is now of {}; add it again to list it as that",
                               entry.root.string(), ptxas.version.nvcc.str());
  }
  ptxas.version = place_build(entry.nvcc);
  ptxas.name = entry.name;
  ptxas.origin = entry.origin;
  return ptxas;
}

}  // namespace curepro
