#include "toolchain/link_farm.hpp"

#include "toolchain/part_files.hpp"
#include "util/error.hpp"

namespace curepro {

LinkFarm::LinkFarm(fs::path original, fs::path root)
    : original_(std::move(original)), root_(std::move(root)) {
  fs::create_symlink(original_, root_);
  // conda's layout leads back up from these by relative links, which have to stay in the farm.
  open(original_ / "bin");
  for (const fs::path& target : list_folder(original_ / "targets")) open(target / "bin");
}

void LinkFarm::replace(const fs::path& path, const fs::path& replacement) {
  if (!is_inside(path, original_))
    throw Error("{} lies outside its toolkit's folder, and cannot be swapped", path.string());
  const fs::path folder = is_inside(real_path(path.parent_path()), original_)
                              ? real_path(path.parent_path())
                              : path.parent_path();
  open(folder);
  fs::remove(place_of(folder) / path.filename());
  if (!replacement.empty()) fs::create_symlink(replacement, place_of(folder) / path.filename());
}

void LinkFarm::swap_entries(const fs::path& own, const fs::path& donated,
                            const std::function<bool(const fs::path&)>& belongs) {
  for (const fs::path& entry : list_folder(own)) {
    if (belongs(entry)) replace(entry, {});
  }
  for (const fs::path& entry : list_folder(donated)) {
    if (belongs(entry)) replace(own / entry.filename(), entry);
  }
}

void LinkFarm::swap_cccl(const fs::path& own, const fs::path& donated) {
  for (const char* name : cccl_folders) replace(cccl_header(own, name), cccl_header(donated, name));
}

void LinkFarm::copy_nvcc(const fs::path& nvcc) const {
  fs::remove(root_ / "bin/nvcc");
  fs::copy_file(nvcc, root_ / "bin/nvcc");
}

void LinkFarm::open(const fs::path& folder) {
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

}  // namespace curepro
