#include "toolchain/part_release.hpp"

#include "toolchain/library_kinds.hpp"

namespace curepro {

std::optional<std::string> package_version_in(const Release& release, const std::string& part) {
  if (part == "ptxas") return release.nvcc.str();
  std::optional<Component> component;
  if (part != "cccl") {
    component = component_in(release, library_kind(part));
  } else if (release.components.contains(part)) {
    component = release.components.at(part);
  }
  return component ? std::optional(component->version) : std::nullopt;
}

std::optional<Version> part_build_in(const Release& release, const std::string& part) {
  const std::optional<std::string> version = package_version_in(release, part);
  if (!version) return std::nullopt;
  // From 13.3 on, CCCL's package has a number of its own, with five places.
  return split(*version, ".").size() == 3 ? parse_version(*version) : release.nvcc;
}

CudaVersion place_part(const std::string& part, const Version& build) {
  CudaVersion placed;
  for (const Release& release : all_releases()) {
    if (part_build_in(release, part) != build) continue;
    if (placed.updates.empty()) placed.nvcc = release.nvcc;
    placed.updates.push_back(release.version().updates[0]);
  }
  return placed.updates.empty() ? place_build(build) : placed;
}

std::string newest_ptx_of(const Version& ptxas) {
  if (ptxas.major == 12 && ptxas.minor >= 6) return fmt::format("8.{}", ptxas.minor - 1);
  return fmt::format("{}.{}", ptxas.major - 4, ptxas.minor);
}

}  // namespace curepro
