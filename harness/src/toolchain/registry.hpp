#pragma once

#include <functional>

#include "model/toolchain.hpp"
#include "toolchain/python_compilers.hpp"

namespace curepro {

/// That a package used a part when its environment was added.
struct ListedUse {
  fs::path environment;
  CompilerUse use;

  bool operator==(const ListedUse&) const = default;
};

/// One line of the user's list of toolkits.
struct RegistryEntry {
  std::string name;
  fs::path root;
  Origin origin = Origin::found;
  Version nvcc;
  std::string host;            ///< pinned by the user
  std::string installed_hash;  ///< only for what curepro installed
  std::optional<int> update;   ///< likewise
  bool hidden = false;         ///< removed by the user, and not to be found again
  /// Such as "ptxas", if `root` is just that part of a toolkit and `nvcc` its own build; empty for
  /// a whole toolkit.
  std::string part;
  std::vector<ListedUse> uses;

  bool installed() const { return !installed_hash.empty(); }
};
using Registry = std::vector<RegistryEntry>;

Registry read_registry();
/// Reads, changes and writes the list as one step, whoever else uses it.
void edit_registry(const std::function<void(Registry&)>& edit);
/// "cuda-12.1.105", with a suffix if that is taken.
std::string unused_name(const Registry& registry, const Version& nvcc,
                        const std::string& prefix = "cuda");

}  // namespace curepro
