#include "library/kokkos.hpp"

#include "model/arch.hpp"
#include "toolchain/platform.hpp"
#include "util/lists.hpp"

namespace curepro {
namespace {

bool find_kokkos_libraries(Kokkos& kokkos, const fs::path& prefix) {
  for (const std::string& folder :
       Strings{"lib", "lib64", fmt::format("lib/{}-linux-gnu", platform::gnu)}) {
    for (const std::string name :
         {"kokkoscontainers", "kokkoscore", "trilinos_kokkoscontainers", "trilinos_kokkoscore"}) {
      const fs::path stem = prefix / folder / ("lib" + name);
      if (!is_file(stem.string() + ".so") && !is_file(stem.string() + ".a")) continue;
      kokkos.library_dir = prefix / folder;
      kokkos.libraries.push_back("-l" + name);
      if (name.ends_with("core")) return true;
    }
  }
  return false;
}

void read_configuration(Kokkos& kokkos, const std::string& config) {
  const auto enabled = [&](const char* option) {
    return Pattern(fmt::format(R"(^#define KOKKOS_ENABLE_{}\b)", option)).found_in(config);
  };
  const int number =
      std::stoi("0" + Pattern(R"(^#define KOKKOS_VERSION (\d{1,8}))").capture(config));
  kokkos.version = {number / 10'000, number / 100 % 100, number % 100};
  for (const char* backend : {"SERIAL", "OPENMP", "THREADS", "CUDA", "HIP", "SYCL"}) {
    if (enabled(backend)) kokkos.backends.push_back(parse_name<KokkosBackend>(backend));
  }
  kokkos.flags = {enabled("CXX20") || kokkos.version.major >= 5 ? "-std=c++20" : "-std=c++17"};
  kokkos.libraries.emplace_back("-ldl");
  if (enabled("OPENMP")) kokkos.flags.emplace_back("-Xcompiler=-fopenmp");
  if (!enabled("CUDA")) return;
  kokkos.arch =
      "sm_" +
      Pattern(
          R"(^#define KOKKOS_ARCH_(?:MAXWELL|PASCAL|VOLTA|TURING|AMPERE|ADA|HOPPER|BLACKWELL)(\d+))")
          .capture(config);
  kokkos.flags.emplace_back("--extended-lambda");
  if (enabled("CUDA_CONSTEXPR")) kokkos.flags.emplace_back("--expt-relaxed-constexpr");
  if (enabled("CUDA_RELOCATABLE_DEVICE_CODE")) kokkos.flags.emplace_back("-rdc=true");
  kokkos.libraries.emplace_back("-lcuda");
  if (const fs::path cmake = kokkos.library_dir / "cmake/Kokkos/KokkosConfigCommon.cmake";
      is_file(cmake)) {
    const Pattern nvcc(
        R"re((?i)Kokkos_CXX_COMPILER_ID "NVIDIA"\)\s*set\(Kokkos_CXX_COMPILER_VERSION "([\d.]+)")re");
    kokkos.built_with = nvcc.capture(read_file(cmake));
  }
}

}  // namespace

std::optional<Kokkos> read_kokkos(const fs::path& prefix) {
  for (const char* folder : {"include", "include/kokkos", "include/trilinos"}) {
    Kokkos kokkos{.include_dir = prefix / folder};
    const fs::path config = kokkos.include_dir / "KokkosCore_config.h";
    if (!is_file(config) || !find_kokkos_libraries(kokkos, prefix)) continue;
    read_configuration(kokkos, read_file(config));
    return kokkos;
  }
  return std::nullopt;
}

std::vector<Kokkos> installed_kokkos() {
  std::vector<Kokkos> installs;
  for (const char* variable : {"CUREPRO_KOKKOS", "Kokkos_ROOT"}) {
    for (const fs::path& named : env_paths(variable)) {
      // CMake also takes the folder of KokkosConfig.cmake.
      static const Pattern config_folder(R"(/lib(?:64|/[^/]+)?/cmake(?:/Kokkos)?\z)");
      const auto kokkos = read_kokkos(config_folder.replace(real_path(named).native(), ""));
      if (!kokkos)
        throw Error("{} names {}, which holds no KokkosCore_config.h and libkokkoscore", variable,
                    named.string());
      installs.push_back(*kokkos);
    }
  }
  for (const char* prefix : {"/usr/local", "/usr"}) {
    if (const auto kokkos = read_kokkos(real_path(prefix))) installs.push_back(*kokkos);
  }
  return installs;
}

std::string kokkos_version_mismatch(const Version& kokkos, const KokkosNeed& need,
                                    const Version& nvcc) {
  if (!need.versions.contains_plain(kokkos)) return "is not " + need.versions.str();
  if (kokkos.major >= 5 && nvcc < Version{12, 2}) return "needs CUDA 12.2";
  if (need.backend == KokkosBackend::cuda && nvcc.major >= 13 && kokkos < Version{4, 7, 1})
    return "is too old for CUDA 13, which takes 4.7.01";
  return "";
}

std::string kokkos_mismatch(const Kokkos& kokkos, const KokkosNeed& need, const Version& nvcc,
                            const std::string& arch) {
  if (!has(kokkos.backends, need.backend))
    return fmt::format("has no {} back end", name_of(need.backend));
  // A device back end would become the default execution space.
  for (const KokkosBackend device :
       {KokkosBackend::cuda, KokkosBackend::hip, KokkosBackend::sycl}) {
    if (device != need.backend && has(kokkos.backends, device))
      return "is built for " + name_of(device);
  }
  if (need.backend == KokkosBackend::cuda) {
    if (kokkos.arch != fmt::format("sm_{}", arch_number(arch)))
      return "is built for " + kokkos.arch;
    if (!kokkos.built_with.empty() && kokkos.built_with != nvcc.str())
      return "is built with nvcc " + kokkos.built_with;
  }
  return kokkos_version_mismatch(kokkos.version, need, nvcc);
}

}  // namespace curepro
