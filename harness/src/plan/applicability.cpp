#include "plan/applicability.hpp"

#include "model/arch.hpp"
#include "model/part.hpp"
#include "plan/steps.hpp"
#include "util/lists.hpp"

namespace curepro {
namespace {

std::string base_arch(const std::string& arch) { return fmt::format("sm_{}", arch_number(arch)); }

}  // namespace

Truth holds(const Condition& condition, const Setup& setup) {
  std::vector<std::optional<bool>> parts;
  const auto part = [&](bool known, const auto& test) {
    parts.push_back(known ? std::optional<bool>(test()) : std::nullopt);
  };
  if (!condition.archs.empty())
    part(!setup.arch.empty(), [&] {
      return has(condition.archs, setup.arch) || has(condition.archs, base_arch(setup.arch));
    });
  if (const auto& host = condition.host) {
    part(!setup.host.empty(), [&] { return setup.host_family() == host->family; });
    if (host->versions.str() != "*")
      part(setup.host_version().has_value(),
           [&] { return host->versions.contains_plain(*setup.host_version()); });
  }
  for (const auto& [name, range] :
       {std::pair{"cccl", condition.cccl}, {"kokkos", condition.kokkos}}) {
    if (!range) continue;
    const std::string version = setup.library(name);
    parts.push_back(version.empty() ? std::nullopt
                                    : std::optional(range->contains_plain(parse_version(version))));
  }
  if (has(parts, false)) return Truth::no;
  return has(parts, std::nullopt) ? Truth::unknown : Truth::yes;
}

std::vector<const Variant*> controls_for(const Subject& subject, const CudaVersion& version) {
  std::vector<const Variant*> controls = controls_of(subject);
  std::erase_if(controls, [&](const Variant* control) {
    return control->versions.contains(version) != Truth::yes;
  });
  return controls;
}

bool has_features_of(const std::string& arch, const std::string& needed) {
  if (needed.ends_with('a')) return arch == needed;
  if (needed.ends_with('f'))
    return arch != base_arch(arch) && arch_fit(needed, arch) == ArchFit::machine_code;
  return arch_number(arch) >= arch_number(needed);
}

std::string deciding_part(const Case& owner) {
  if (!owner.blame.empty())
    return owner.blame.size() == 1 && has(lone_parts, owner.blame[0]) ? owner.blame[0] : "";
  // A bug that every release has cannot be bisected, and so has no blame.
  const Variant& row = owner.reproducer;
  if (row.needs.kokkos) return "";
  for (const char* library : {"nvrtc", "nvjitlink"}) {
    if (row.needs.libraries == Strings{library}) return library;
  }
  const auto is_of_ptxas = [](const Symptom& symptom) { return symptom.tool == Tool::ptxas; };
  const auto is_ptx = [](const Source& source) { return source.file.ends_with(".ptx"); };
  if (has(row.tags, "ptxas") || (!row.symptoms.empty() && all_of(row.symptoms, is_of_ptxas)) ||
      (row.build.emit == Emit::cubin && all_of(row.build.sources, is_ptx)))
    return "ptxas";
  const bool is_about_cccl = any_of(std::array{"thrust", "cub", "libcudacxx"},
                                    [&](const char* tag) { return has(row.tags, tag); });
  return is_about_cccl && owner.kind == Kind::library_bug ? "cccl" : "";
}

std::optional<Obstacle> case_obstacle(const Subject& subject, const Setup& setup) {
  const std::string part = part_named_by(setup.toolchain);
  if (!part.empty() && deciding_part(*subject.owner) != part)
    return Obstacle{
        Reason::case_skip,
        fmt::format("it is not known to depend on {} alone, and so takes a whole toolkit",
                    part_title(part))};
  for (const Skip& skip : subject.owner->skips) {
    if (skip.versions.contains(setup.version) != Truth::no && holds(skip.when, setup) == Truth::yes)
      return Obstacle{Reason::case_skip, skip.reason};
  }
  const Variant& variant = *subject.variant;
  const Strings& needed = subject.owner->needs_arch;
  if (!needed.empty() && !setup.arch.empty() && !variant.is_control() &&
      !any_of(needed, [&](auto& one) { return has_features_of(setup.arch, one); }))
    return Obstacle{Reason::arch_unsupported, fmt::format("it uses features of {}, which {} lacks",
                                                          join(needed, " or "), setup.arch)};
  if (variant.versions.contains(setup.version) == Truth::yes) return std::nullopt;
  return Obstacle{Reason::case_skip,
                  fmt::format("{} is only for CUDA {}", variant.name, variant.versions.str())};
}

std::optional<Obstacle> build_obstacle(const Trial& trial, const Overlay& overlay) {
  const Toolkit& toolkit = *trial.toolchain.toolkit;
  if (auto skip = case_obstacle({trial.owner, trial.variant}, setup_of(trial, overlay)))
    return skip;
  // For a project, an architecture that is gone is a finding.
  if (trial.variant->build.entry) return std::nullopt;
  const Strings archs = archs_of(trial, overlay);
  if (archs.empty() && !overlay.arch.empty())
    return Obstacle{Reason::case_skip,
                    "its flags name the architectures, so --arch does not apply"};
  for (const std::string& arch : archs) {
    if (!toolkit.archs.empty() && !has(toolkit.archs, arch)) {
      return Obstacle{Reason::arch_unsupported, "this toolkit cannot build for " + arch};
    }
  }
  return std::nullopt;
}

std::optional<Obstacle> driver_obstacle(const Trial& trial, const Overlay& overlay,
                                        const Driver& driver, const Gpu& gpu) {
  const Version series = trial.toolchain.toolkit->version.nvcc.series();
  const std::string limit = "the driver supports CUDA " + driver.cuda.str();
  if (series.major > driver.cuda.major) {
    return Obstacle{Reason::driver_too_old,
                    fmt::format("{}, and cannot run programs of CUDA {}", limit, series.major)};
  }
  for (const std::string& arch : archs_of(trial, overlay)) {
    const ArchFit fit = arch_fit(arch, gpu.arch);
    if (fit == ArchFit::not_at_all)
      return Obstacle{Reason::no_code_for_gpu,
                      fmt::format("code for {} does not run on this {} GPU", arch, gpu.arch)};
    if (fit == ArchFit::through_ptx && series > driver.cuda) {
      return Obstacle{
          Reason::ptx_too_new,
          fmt::format("this {} GPU runs {} code only from PTX, and {}", gpu.arch, arch, limit)};
    }
  }
  return std::nullopt;
}

}  // namespace curepro
