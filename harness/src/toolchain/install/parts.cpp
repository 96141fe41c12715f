#include "toolchain/install/parts.hpp"

#include "model/part.hpp"
#include "toolchain/home.hpp"
#include "toolchain/identify.hpp"
#include "toolchain/install/partial.hpp"
#include "toolchain/install/pip.hpp"
#include "toolchain/install/provider.hpp"
#include "toolchain/part_files.hpp"
#include "toolchain/part_release.hpp"
#include "toolchain/registry.hpp"

namespace curepro {
namespace {

std::string wheel_with(const Release& release, const std::string& part) {
  std::string name = part == "ptxas" ? "cuda-nvcc" : "cuda-cccl";
  if (part != "ptxas" && part != "cccl") name = library_kind(part).wheel;
  if (release.nvcc.major < 13) name += fmt::format("-cu{}", release.nvcc.major);
  // The star lets in a post-release, as which NVIDIA has mended several wheels of CCCL.
  return fmt::format("nvidia-{}=={}.*", name, package_version_in(release, part).value());
}

fs::path part_in_wheel(const fs::path& folder, const std::string& part) {
  for (const fs::path& package : list_folder(folder / "nvidia")) {
    if (part == "cccl" && is_folder(package / "include")) return package / "include";
    for (const fs::path& file : list_folder(package / (part == "ptxas" ? "bin" : "lib"))) {
      if (compiler_called(file) == part) return file;
    }
  }
  throw Error("the wheel has no {}", part_title(part));
}

}  // namespace

fs::path parts_folder() { return data_folder() / "parts"; }

std::string part_refusal(const Release& release, const std::string& part) {
  if (!has(allowed_providers(), Origin::pip)) return "CUREPRO_PROVIDERS does not allow pip";
  return package_version_in(release, part) ? "" : "that release has none";
}

std::string fetch_part(const Release& release, const std::string& part, const Notify& notify) {
  const Version build = part_build_in(release, part).value();
  const std::string title =
      fmt::format("the {} of CUDA {}", part_title(part), release.release.str());
  notify.note("installing " + title + " through pip");
  PartialFolder folder(unused_name(parts_folder() / (part + "-" + build.str()), [](auto& taken) {
    return fs::exists(fs::symlink_status(taken));
  }));
  install_wheels({wheel_with(release, part)}, folder.path(), title, notify);
  const fs::path file = part_in_wheel(folder.path(), part);
  const Toolkit fetched = identify_part(part, file);
  if (!fetched.damage.empty()) throw Error("in NVIDIA's wheel, {}", fetched.damage);
  if (part != "cccl" && fetched.version.nvcc != place_part(part, build).nvcc)
    throw Error("the wheel has {} instead", fetched.name);
  std::string name;
  edit_registry([&](Registry& registry) {
    name = unused_name(registry, build, part);
    registry.push_back({.name = name,
                        .root = file,
                        .origin = Origin::pip,
                        .nvcc = build,
                        .installed_hash = fetched.hash,
                        .part = part});
  });
  folder.commit();
  return name;
}

}  // namespace curepro
