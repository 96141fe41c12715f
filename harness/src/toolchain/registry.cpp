#include "toolchain/registry.hpp"

#include "model/json.hpp"
#include "toolchain/home.hpp"
#include "util/lists.hpp"
#include "util/os/lock.hpp"

namespace curepro {
namespace {

constexpr int registry_format = 1;

fs::path registry_file() { return data_folder() / "toolchains.json"; }

// Installed toolkits are stored relative to the home, which can so be moved or mounted elsewhere.
fs::path stored_root(const RegistryEntry& entry) {
  return entry.installed() ? entry.root.lexically_relative(data_folder()) : entry.root;
}

Json stored_form(const RegistryEntry& entry) {
  return {{"name", entry.name},     {"root", stored_root(entry)},
          {"origin", entry.origin}, {"nvcc", entry.nvcc},
          {"host", entry.host},     {"installed_hash", entry.installed_hash},
          {"update", entry.update}, {"hidden", entry.hidden}};
}

RegistryEntry read_registry_entry(const Json& row) {
  return {row.at("name"),
          data_folder() / row.at("root").get<std::string>(),
          row.at("origin"),
          row.at("nvcc"),
          row.at("host"),
          row.at("installed_hash"),
          row.at("update").get<std::optional<int>>(),
          row.at("hidden")};
}

// Lone parts have a list of their own, so that no earlier release takes one for a toolkit.
Json stored_part(const RegistryEntry& entry) {
  Json row{{"name", entry.name},
           {"part", entry.part},
           {"file", stored_root(entry)},
           {"build", entry.nvcc}};
  if (entry.installed()) row["installed_hash"] = entry.installed_hash;
  for (const auto& [environment, use] : entry.uses)
    row["used_by"].push_back({{"environment", environment},
                              {"package", use.package},
                              {"purpose", use.purpose},
                              {"setting", use.setting}});
  return row;
}

RegistryEntry read_stored_part(const Json& row) {
  RegistryEntry entry{.name = row.at("name"),
                      .root = data_folder() / row.at("file").get<std::string>(),
                      .nvcc = row.at("build"),
                      .installed_hash = row.value("installed_hash", ""),
                      .part = row.at("part")};
  if (entry.part.empty()) throw Error("{} does not say which part it is", entry.name);
  entry.origin = entry.installed() ? Origin::pip : Origin::added;
  for (const Json& use : row.value("used_by", Json::array()))
    entry.uses.push_back({use.at("environment").get<std::string>(),
                          {use.at("package"), use.at("purpose"), use.at("setting")}});
  return entry;
}

}  // namespace

Registry read_registry() {
  const fs::path file = registry_file();
  if (!is_file(file)) return {};
  try {
    const Json list = parse_json(read_file(file, 16 * MiB));
    require_format(list, registry_format, "it");
    Registry registry;
    for (const Json& row : list.at("toolkits")) registry.push_back(read_registry_entry(row));
    for (const Json& row : list.value("parts", Json::array()))
      registry.push_back(read_stored_part(row));
    return registry;
  } catch (const std::exception& error) {
    throw Error("cannot use the list of toolkits, {}: {}", file.string(), error.what());
  }
}

void edit_registry(const std::function<void(Registry&)>& edit) {
  const Lock lock = lock_file(lock_path("registry"));
  Registry registry = read_registry();
  edit(registry);
  Json list{{"format", registry_format}, {"toolkits", Json::array()}};
  for (const RegistryEntry& entry : registry) {
    if (entry.part.empty()) {
      list["toolkits"].push_back(stored_form(entry));
    } else {
      list["parts"].push_back(stored_part(entry));
    }
  }
  write_atomically(registry_file(), to_text(list, 2) + "\n", Survives::power_cut);
}

std::string unused_name(const Registry& registry, const Version& nvcc, const std::string& prefix) {
  return unused_name(prefix + "-" + nvcc.str(), [&](const std::string& name) {
    return any_of(registry, [&](auto& entry) { return entry.name == name; });
  });
}

}  // namespace curepro
