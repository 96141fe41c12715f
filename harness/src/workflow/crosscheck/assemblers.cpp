#include "workflow/crosscheck/assemblers.hpp"

#include "model/arch.hpp"
#include "toolchain/releases.hpp"
#include "util/lists.hpp"

namespace curepro {
namespace {

size_t builds_in_series(const std::set<Version>& series) {
  std::set<Version> builds;
  for (const Release& release : all_releases()) {
    if (series.contains(release.nvcc.series())) builds.insert(release.nvcc);
  }
  return builds.size();
}

/// NVIDIA builds its own libraries with some that it never releases.
std::string way_to_get(const Version& version) {
  const bool is_released = any_of(all_releases(), [&](const Release& release) {
    return release.nvcc == version || release.nvcc.series() == version;
  });
  if (!is_released)
    return fmt::format("no release has that build, and --cuda {} checks it with one of its series",
                       version.series().str());
  return fmt::format(
      "`curepro toolchains add` takes a toolkit or a Python environment, and `curepro toolchains "
      "install {}` gets one",
      version.str());
}

}  // namespace

Toolkits one_for_each_ptxas(const Toolkits& toolkits) {
  std::map<Version, ToolkitPtr> by_build;
  for (const ToolkitPtr& toolkit : toolkits) {
    if (!toolkit->parts.contains("ptxas")) continue;
    ToolkitPtr& kept = by_build[toolkit->version.nvcc];
    if (!kept || (kept->is_lone_ptxas() && !toolkit->is_lone_ptxas())) kept = toolkit;
  }
  Toolkits chosen;
  for (const auto& [build, toolkit] : by_build) chosen.push_back(toolkit);
  return chosen;
}

Assemblers::Choice Assemblers::toolkits_for(const std::set<Version>& told) const {
  if (!named.empty()) return {named};
  if (told.empty())
    throw Error("it does not say which ptxas assembles it; name that with --cuda or --toolchain");
  Strings versions;
  ToolkitPtr of_series;
  for (const Version& version : told) {
    versions.push_back(version.str());
    for (const ToolkitPtr& toolkit : installed) {
      const Version& build = toolkit->version.nvcc;
      if (build == version ||
          (!version.is_build() && version.third && has(releases_with(build), version.str())))
        return {{toolkit}};
      if (build.series() == version) of_series = toolkit;
    }
  }
  if (!of_series)
    throw Error("its ptxas, of CUDA {}, is not here; {}", join(versions, " or "),
                way_to_get(*told.rbegin()));
  if (builds_in_series(told) == 1) return {{of_series}};
  return {
      {of_series},
      fmt::format(
          "it says only that it is from CUDA {}, which has several builds of ptxas; "
          "if it is from the one that was tried, check it apart from other files with --cuda {}",
          join(versions, " or "), of_series->version.nvcc.str())};
}

bool Assemblers::overrules(const std::set<Version>& told) const {
  return !told.empty() && !named.empty() && !any_of(named, [&](const ToolkitPtr& toolkit) {
    return told.contains(toolkit->version.nvcc) || told.contains(toolkit->version.nvcc.series());
  });
}

Strings Assemblers::archs_for(const Strings& own) const {
  Strings archs;
  for (const std::string& gpu : gpu_archs) {
    // The driver takes the newest that fits, and the most special.
    std::string best;
    for (const std::string& arch : own) {
      const bool fits =
          arch_fit(arch, gpu) == ArchFit::machine_code &&
          (!archs_are_named || (arch_number(arch) == arch_number(gpu) && arch >= gpu));
      if (fits) best = std::max(best, arch);
    }
    if (best.empty() && (archs_are_named || own.empty())) best = gpu;
    if (!best.empty()) add_once(archs, best);
  }
  if (archs.empty())
    throw Error("it is built for {}, which no GPU here runs; --arch {} checks it as if for that",
                join(own, ", "), gpu_archs.at(0));
  return archs;
}

}  // namespace curepro
