#include "library/kokkos_choice.hpp"

#include "library/kokkos.hpp"
#include "library/kokkos_build.hpp"
#include "toolchain/home.hpp"
#include "toolchain/install/partial.hpp"
#include "util/hash.hpp"
#include "util/json.hpp"

namespace curepro {
namespace {

Kokkos built_kokkos(KokkosSource source, const Trial& trial, const Overlay& overlay,
                    const LibraryBuild& build) {
  const Toolchain& toolchain = trial.toolchain;
  const KokkosBackend backend = trial.variant->needs.kokkos->backend;
  const std::string target =
      backend == KokkosBackend::cuda ? toolchain.toolkit->hash + trial.arch : "";
  const std::string name = fmt::format("{}-{}-{}", source.version.str(), name_of(backend),
                                       short_hash(source.id + toolchain.host.hash + target));
  const fs::path prefix = cache_path(CachePart::kokkos) / name;
  const fs::path failure = prefix.string() + ".failed";
  const Lock lock = lock_file(lock_path("kokkos-" + name));
  if (!PartialFolder::is_complete(prefix)) {
    if (const Json known = read_cached_json(failure); known.is_string() && !build.retry_failed)
      throw Error("{}", known.get<std::string>());
    if (!find_program("cmake")) throw Error("building it takes cmake, which is not on PATH");
    if (source.folder.empty()) source.folder = fetch_pinned_kokkos(build.notify);
    build.notify.note(fmt::format("building Kokkos {} ({}) for {}, once", source.version.str(),
                                  name_of(backend), toolchain.toolkit->name));
    PartialFolder partial(prefix);
    try {
      build_kokkos(source, trial, overlay, build.jobs, prefix);
    } catch (const Error& error) {
      const std::string text =
          fmt::format("its build fails (--fresh tries again): {}", error.what());
      write_cached_json(failure, text);
      throw Error("{}", text);
    }
    partial.commit();
  }
  if (auto kokkos = read_kokkos(prefix)) return *kokkos;
  throw Error("its build is damaged; `curepro clean` removes it");
}

struct Candidates {
  std::vector<Kokkos> installs;
  std::vector<KokkosSource> sources;
};

bool names_a_place(const std::string& request) {
  return contains(request, "/") || fs::exists(request);
}

/// "4.5.01" as Kokkos writes it, or "4.5" for 4.5.00.
Version parse_kokkos_version(const std::string& text) {
  static const Pattern shape(R"(\A\d{1,2}\.\d{1,2}(?:\.\d{1,2})?\z)");
  if (!shape.found_in(text))
    throw Error(
        R"(--kokkos takes versions such as 4.5.01, installs and source folders, and "{}" is none of them)",
        text);
  Version version = parse_version(text);
  version.third = version.third.value_or(0);
  return version;
}

Candidates kokkos_candidates(const std::string& request) {
  if (!request.empty() && names_a_place(request)) {
    if (const auto install = read_kokkos(real_path(request))) return {{*install}};
    return {{}, {read_kokkos_source(real_path(request))}};
  }
  Candidates all{installed_kokkos(), kokkos_sources()};
  if (request.empty()) return all;
  const auto is_other = [wanted = parse_kokkos_version(request)](auto& kokkos) {
    return kokkos.version != wanted;
  };
  std::erase_if(all.installs, is_other);
  std::erase_if(all.sources, is_other);
  return all;
}

std::optional<Obstacle> first_suitable_kokkos(Trial& trial, const std::string& request,
                                              const Overlay& overlay, const LibraryBuild& build) {
  const KokkosNeed& need = *trial.variant->needs.kokkos;
  const Version& nvcc = trial.toolchain.toolkit->version.nvcc;
  Strings reasons;
  const Candidates candidates = kokkos_candidates(request);
  for (const Kokkos& kokkos : candidates.installs) {
    const std::string mismatch = kokkos_mismatch(kokkos, need, nvcc, trial.arch);
    if (mismatch.empty()) {
      trial.kokkos = kokkos;
      return std::nullopt;
    }
    reasons.push_back(fmt::format("the installed {} {}", kokkos.version.str(), mismatch));
  }
  for (const KokkosSource& source : candidates.sources) {
    try {
      if (const std::string mismatch = kokkos_version_mismatch(source.version, need, nvcc);
          !mismatch.empty())
        throw Error("it {}", mismatch);
      trial.kokkos = built_kokkos(source, trial, overlay, build);
      return std::nullopt;
    } catch (const Error& error) {
      reasons.push_back(fmt::format("the source of {}: {}", source.version.str(), error.what()));
    }
  }
  // The skip is then of the very cell that was asked for.
  if (!request.empty()) trial.kokkos = Kokkos{.version = kokkos_version_in(request)};
  if (reasons.empty())
    reasons.push_back(fmt::format(
        "there is no {} here; give --kokkos its folder, or name it in CUREPRO_KOKKOS_SOURCE",
        request));
  return Obstacle{Reason::kokkos_unavailable, "no Kokkos suits: " + join(reasons, "; ")};
}

}  // namespace

std::optional<Obstacle> choose_kokkos(Trial& trial, const std::string& request,
                                      const Overlay& overlay, const LibraryBuild& build) {
  try {
    return first_suitable_kokkos(trial, request, overlay, build);
  } catch (const Error& wrong_setting) {
    return Obstacle{Reason::cannot_start, wrong_setting.what()};
  }
}

Version kokkos_version_in(const std::string& request) {
  if (!names_a_place(request)) return parse_kokkos_version(request);
  const Candidates there = kokkos_candidates(request);
  return there.installs.empty() ? there.sources.at(0).version : there.installs[0].version;
}

}  // namespace curepro
