#include "toolchain/mix.hpp"

#include "toolchain/library_kinds.hpp"
#include "toolchain/link_farm.hpp"
#include "util/error.hpp"
#include "util/hash.hpp"
#include "util/lists.hpp"
#include "util/os/scratch.hpp"

namespace curepro {
namespace {

const std::vector<std::pair<std::string, Strings>> swappable{
    {"cudafe++", {"cudafe++"}},
    {"cicc", {"cicc", "libdevice"}},
    {"ptxas", {"ptxas"}},
    {"nvlink", {"nvlink"}},
    {"fatbinary", {"fatbinary"}},
    {"cccl", {"thrust"}},
    {"runtime", {"static runtime", "device runtime", "shared runtime"}},
    {"crt", {}},
    {"host-stubs", {}},
    {"headers", {}}};

/// These serve the code that cudafe++ and cicc generate, and seldom go with another release's. As
/// part of `crt` they would spoil most of its mixes.
const Strings host_stub_headers{"host_runtime.h", "device_functions.h"};

/// The part that an entry of the include folder belongs to.
std::string part_of_header(const fs::path& entry) {
  const std::string name = entry.filename();
  if (name == "cccl" || has(cccl_folders, name)) return "cccl";
  const LibraryKind* kind = kind_of_header(is_folder(entry) ? name + "/any.h" : name);
  return kind != nullptr ? kind->name : (name == "crt" ? name : "headers");
}

void swap_part(LinkFarm& farm, const Toolkit& base, const Toolkit& donor, const std::string& part) {
  if (part == "cccl") return farm.swap_cccl(base.include_dir, donor.include_dir);
  if (part == "crt" || part == "host-stubs") {
    return farm.swap_entries(base.include_dir / "crt", donor.include_dir / "crt", [&](auto& entry) {
      return has(host_stub_headers, entry.filename()) == (part == "host-stubs");
    });
  }
  const auto* known = first_where(swappable, [&](auto& entry) { return entry.first == part; });
  if (known == nullptr || known->second.empty()) {
    farm.swap_entries(base.include_dir, donor.include_dir,
                      [&](const fs::path& entry) { return part_of_header(entry) == part; });
    return farm.swap_entries(base.library_dir, donor.library_dir, [&](const fs::path& entry) {
      const LibraryKind* kind = kind_of_binary(entry.filename().native());
      return kind != nullptr && kind->name == part;
    });
  }
  for (const std::string& file : known->second) {
    farm.replace(base.parts.at(file).parent_path() / donor.parts.at(file).filename(),
                 donor.parts.at(file));
  }
}

}  // namespace

Strings part_names() {
  Strings names;
  for (const auto& [name, files] : swappable) names.push_back(name);
  for (const LibraryKind& kind : library_kinds()) {
    if (!kind.is_tool()) names.push_back(kind.name);
  }
  return names;
}

Strings differing_parts(const Toolkit& base, const Toolkit& donor) {
  Strings parts;
  for (const auto& [name, files] : swappable) {
    // Headers change between updates that keep their version numbers.
    const bool differs = name == "cccl" || files.empty() || any_of(files, [&](auto& file) {
                           return take_snapshot(base.parts.at(file)).hash !=
                                  take_snapshot(donor.parts.at(file)).hash;
                         });
    if (differs) parts.push_back(name);
  }
  return parts;
}

std::string mix_name(const Toolkit& base, const Toolkit& donor, const Strings& parts) {
  return fmt::format("{}+{}@{}", base.name, join(parts, "+"), donor.version.nvcc.str());
}

std::string mix_hash(const Toolkit& base, const Toolkit& donor, const Strings& parts) {
  return short_hash(base.hash + donor.hash + join(parts, "+"));
}

std::shared_ptr<const Toolkit> mix_toolkits(const Toolkit& base, const Toolkit& donor,
                                            const Strings& parts) {
  struct Mixed {
    Scratch folder;
    Toolkit toolkit;
  };
  const auto mixed = std::make_shared<Mixed>();
  Toolkit& toolkit = mixed->toolkit = base;
  toolkit.root = mixed->folder.path() / "cuda";
  LinkFarm farm(base.root, toolkit.root);
  for (const std::string& part : parts) swap_part(farm, base, donor, part);
  farm.copy_nvcc(base.parts.at("nvcc"));
  toolkit.name = mix_name(base, donor, parts);
  toolkit.origin = Origin::mixed;
  toolkit.hash = mix_hash(base, donor, parts);
  if (has(parts, "cccl") || has(parts, "crt") || has(parts, "host-stubs") || has(parts, "headers"))
    toolkit.headers_hash = short_hash(base.headers_hash + donor.headers_hash);
  for (const LibraryKind& kind : library_kinds()) {
    if (has(parts, kind.name)) toolkit.borrowed_libraries.push_back(kind.name);
  }
  toolkit.linked_roots = {real_path(base.root), real_path(donor.root)};
  toolkit.donor = std::make_shared<Toolkit>(donor);
  toolkit.include_dir = farm.place_of(base.include_dir);
  toolkit.library_dir = farm.place_of(base.library_dir);
  if (has(parts, "runtime")) toolkit.parts["shared runtime"] = donor.parts.at("shared runtime");
  if (has(parts, "cccl")) toolkit.cccl = donor.cccl;
  append(toolkit.snapshots, donor.snapshots);
  return {mixed, &toolkit};
}

}  // namespace curepro
