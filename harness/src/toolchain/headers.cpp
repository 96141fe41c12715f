#include "toolchain/headers.hpp"

#include "toolchain/home.hpp"
#include "util/hash.hpp"
#include "util/json.hpp"
#include "util/pattern.hpp"

namespace curepro {

std::string hash_headers(const Toolkit& toolkit) {
  Paths trees{toolkit.root / "bin/crt"};
  // A distribution's toolkit shares its folder with every other library's headers.
  static const Pattern of_cuda(
      R"(\A(?:cu|nv|cccl|crt|thrust|cooperative_|device_|driver_|host_|sm_|surface_|texture_|vector_|math_|mma\.h|builtin_types|channel_descriptor|common_functions|library_types))");
  if (toolkit.include_dir == "/usr/include") {
    for (const fs::path& entry : list_folder(toolkit.include_dir)) {
      if (of_cuda.found_in(entry.filename().native())) trees.push_back(entry);
    }
  } else {
    trees.push_back(toolkit.include_dir);
  }

  const fs::path remembered =
      cache_path(CachePart::toolkits) / ("headers-" + short_hash(toolkit.root.native()));
  const std::string stamp = stamp_of_trees(trees);
  if (const Json stored = read_cached_json(remembered);
      !stamp.empty() && stored.is_object() && stored.value("stamp", "") == stamp)
    return stored.value("hash", "");
  std::string hash = hash_of_trees(trees);
  write_cached_json(remembered, {{"stamp", stamp}, {"hash", hash}});
  return hash;
}

}  // namespace curepro
