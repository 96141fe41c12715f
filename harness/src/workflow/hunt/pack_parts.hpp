#pragma once

#include "toolchain/toolkits.hpp"
#include "util/bundle.hpp"
#include "util/json.hpp"
#include "workflow/hunt/finding.hpp"

namespace curepro {

// What the packs of `hunt` and `crosscheck` share. A pack holds the runner that reads it, so these
// have no format of their own.

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KnownCause, name, family, blame, causes, targets)

/// Of machine code or PTX. A pack is made and read in memory.
inline constexpr uint64_t most_packed = 512 * MiB;

void pack_ptxas(const Toolkit& toolkit, BundleEntries& entries);
/// Writes those of the `names` below `folder`, each as a lone ptxas of that name.
Toolkits packed_compilers(std::map<std::string, std::string>& entries, const Strings& names,
                          const fs::path& folder);

}  // namespace curepro
