#pragma once

#include <map>

#include "model/range.hpp"
#include "util/json.hpp"
#include "util/text.hpp"

namespace curepro {

/// One of NVIDIA's redistributable archives, for this processor.
struct Component {
  std::string version;
  std::string path;
  std::string sha256;
  uint64_t size = 0;
};

Component read_component(const Json& entry);

struct Release {
  Version release;
  Version nvcc;
  int newest_gcc = 0;
  int newest_clang = 0;
  std::string minimum_driver;
  std::map<std::string, Component> components;  ///< nvcc, cudart, cccl and, from 13.0, crt and nvvm

  CudaVersion version() const { return {nvcc, {release.third.value_or(0)}}; }
};

/// Every known release, oldest first.
const std::vector<Release>& all_releases();
/// The releases that an nvcc build may belong to.
CudaVersion place_build(const Version& nvcc);
/// The names of all releases that have this nvcc build; its series, if none is known.
Strings releases_with(const Version& nvcc);
/// The releases in `range`, oldest first; of those that share an nvcc build, only the newest.
std::vector<const Release*> distinct_releases(const Range& range);

/// The newest release that a toolkit may be; null if none is known.
const Release* release_of(const CudaVersion& version);

/// Every known release and, before those, one for each series since 9.0, whose build
/// number only holds a place.
std::vector<CudaVersion> all_versions();

/// The CCCL, or the Thrust, that an nvcc build or a series came with; nothing if that is not known.
/// It has no third number where the updates of the series differ in that.
std::optional<Version> cccl_of(const Version& nvcc);

}  // namespace curepro
