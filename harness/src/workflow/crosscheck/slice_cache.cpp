#include "workflow/crosscheck/slice_cache.hpp"

#include <fcntl.h>

#include "util/hash.hpp"

namespace curepro {

SliceCache::SliceCache(const fs::path& folder, const HuntTarget& target, bool starts_empty) {
  if (folder.empty() || !target.gpu) return;
  // The program decides what a digest stands for, and which inputs it gets.
  static const std::string program = hash_file(own_executable());
  const Toolkit& toolkit = target.toolkit();
  file_ = folder /
          Hasher()
              .fields({program, toolkit.hash, target.arch, target.gpu->name, target.gpu->driver})
              .fields(target.ptxas_flags)
              .finish()
              .substr(0, 32);
  if (starts_empty || !is_file(file_)) return;
  try {
    for (std::string& digest : split(read_file(file_, 64 * MiB), "\n"))
      known_.insert(std::move(digest));
  } catch (const Error&) {
    remove_tree(file_);  // it has grown too large
  }
}

void SliceCache::add(const Strings& digests) const {
  if (file_.empty() || digests.empty()) return;
  try {
    make_folders(file_.parent_path());
    write_all(open_file(file_, O_WRONLY | O_CREAT | O_APPEND), '\n' + join(digests, "\n"), file_);
  } catch (const Error&) {
    // A cache that cannot be written changes no result.
  }
}

}  // namespace curepro
