#pragma once

#include <functional>

#include "util/files.hpp"

namespace curepro {

/// Unpacks a tar file (plain, gzip or xz) into `folder`, without its own top folder. Throws Error
/// at an entry that would reach outside, or that is no file, folder or link.
void extract_archive(const fs::path& archive, const fs::path& folder);

/// How much of a file's start is enough to tell what kind of file it is.
constexpr size_t start_size = 4 * KiB;

/// Whether it starts as zip or tar does, or as what gzip, bzip2, xz or zstd has compressed.
bool is_archive(std::string_view start);

/// What an archive, with the archives in it, may still unpack to.
struct UnpackBudget {
  uint64_t each;
  uint64_t all;
  uint64_t spent = 0;
};

/// Unpacks the files of such an archive one at a time, always to `file`, and has `use` look at
/// each. A compressed file holds one, which has no name. `keep` says from a file's start how many
/// of its bytes are needed. Throws Error if the archive is damaged, or past the budget.
void for_each_entry(const fs::path& archive, const fs::path& file, UnpackBudget& budget,
                    const std::function<uint64_t(std::string_view start)>& keep,
                    const std::function<void(const std::string& name)>& use);

}  // namespace curepro
