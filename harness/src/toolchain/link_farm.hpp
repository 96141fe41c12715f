#pragma once

#include <array>
#include <functional>

#include "util/files.hpp"

namespace curepro {

inline constexpr std::array cccl_folders{"thrust", "cub", "cuda", "nv"};

/// A tree that looks like a toolkit. Only the folders on the way to a change are real.
class LinkFarm {
 public:
  LinkFarm(fs::path original, fs::path root);

  fs::path place_of(const fs::path& path) const {
    return root_ / path.lexically_relative(original_);
  }
  /// With no `replacement`, it is only taken out.
  void replace(const fs::path& path, const fs::path& replacement);
  /// Gives one folder the entries of the other that `belongs` picks, in place of its own.
  void swap_entries(const fs::path& own, const fs::path& donated,
                    const std::function<bool(const fs::path&)>& belongs);
  /// Between two include folders.
  void swap_cccl(const fs::path& own, const fs::path& donated);
  /// A build system may resolve a link to nvcc, and so leave the farm.
  void copy_nvcc(const fs::path& nvcc) const;

 private:
  void open(const fs::path& folder);

  fs::path original_;
  fs::path root_;
};

}  // namespace curepro
