#include "toolchain/mix.hpp"

#include "toolchain/library_kinds.hpp"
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

const Strings cccl_folders{"thrust", "cub", "cuda", "nv"};

/// A tree that looks like another. Only the folders on the way to a change are real.
class LinkFarm {
 public:
  LinkFarm(fs::path original, fs::path root)
      : original_(std::move(original)), root_(std::move(root)) {
    fs::create_symlink(original_, root_);
    // conda's layout leads back up from these by relative links, which have to stay in the farm.
    open(original_ / "bin");
    for (const fs::path& target : list_folder(original_ / "targets")) open(target / "bin");
  }

  fs::path place_of(const fs::path& path) const {
    return root_ / path.lexically_relative(original_);
  }

  /// With no `replacement`, it is only taken out.
  void replace(const fs::path& path, const fs::path& replacement) {
    if (!is_inside(path, original_))
      throw Error("{} lies outside its toolkit's folder, and cannot be swapped", path.string());
    const fs::path folder = is_inside(real_path(path.parent_path()), original_)
                                ? real_path(path.parent_path())
                                : path.parent_path();
    open(folder);
    fs::remove(place_of(folder) / path.filename());
    if (!replacement.empty()) fs::create_symlink(replacement, place_of(folder) / path.filename());
  }

 private:
  void open(const fs::path& folder) {
    if (folder != original_) open(folder.parent_path());
    const fs::path own = folder == original_ ? root_ : place_of(folder);
    if (!fs::is_symlink(own) || !is_folder(folder)) return;
    fs::remove(own);
    fs::create_directory(own);
    for (const fs::path& entry : list_folder(folder)) {
      const bool stays_inside = fs::is_symlink(entry) && !fs::is_symlink(folder) &&
                                fs::read_symlink(entry).is_relative() &&
                                is_inside(folder / fs::read_symlink(entry), original_);
      fs::create_symlink(stays_inside ? fs::read_symlink(entry) : entry, own / entry.filename());
    }
  }

  fs::path original_;
  fs::path root_;
};

/// CUDA 13 moved most of these into include/cccl.
fs::path cccl_folder(const Toolkit& toolkit, const std::string& name) {
  const fs::path beside_thrust = toolkit.parts.at("thrust").parent_path().parent_path() / name;
  return is_folder(beside_thrust) ? beside_thrust : toolkit.include_dir / name;
}

/// The part that an entry of the include folder belongs to.
std::string part_of_header(const fs::path& entry) {
  const std::string name = entry.filename();
  if (name == "cccl" || has(cccl_folders, name)) return "cccl";
  const LibraryKind* kind = kind_of_header(is_folder(entry) ? name + "/any.h" : name);
  return kind != nullptr ? kind->name : (name == "crt" ? name : "headers");
}

/// Gives one folder the entries of the other that `belongs` picks, in place of its own.
void swap_entries(LinkFarm& farm, const fs::path& own, const fs::path& donated,
                  const std::function<bool(const fs::path&)>& belongs) {
  for (const fs::path& entry : list_folder(own)) {
    if (belongs(entry)) farm.replace(entry, {});
  }
  for (const fs::path& entry : list_folder(donated)) {
    if (belongs(entry)) farm.replace(own / entry.filename(), entry);
  }
}

void swap_part(LinkFarm& farm, const Toolkit& base, const Toolkit& donor, const std::string& part) {
  if (part == "cccl") {
    for (const std::string& name : cccl_folders)
      farm.replace(cccl_folder(base, name), cccl_folder(donor, name));
    return;
  }
  if (part == "crt" || part == "host-stubs") {
    return swap_entries(farm, base.include_dir / "crt", donor.include_dir / "crt",
                        [&](auto& entry) {
                          return has(host_stub_headers, entry.filename()) == (part == "host-stubs");
                        });
  }
  const auto* known = first_where(swappable, [&](auto& entry) { return entry.first == part; });
  if (known == nullptr || known->second.empty()) {
    swap_entries(farm, base.include_dir, donor.include_dir,
                 [&](const fs::path& entry) { return part_of_header(entry) == part; });
    return swap_entries(farm, base.library_dir, donor.library_dir, [&](const fs::path& entry) {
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
  // A copy, since a build system may resolve a link to nvcc and so leave the farm.
  fs::remove(toolkit.root / "bin/nvcc");
  fs::copy_file(base.parts.at("nvcc"), toolkit.root / "bin/nvcc");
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
