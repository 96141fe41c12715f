#include "toolchain/python_environment.hpp"

#include "util/lists.hpp"
#include "util/pattern.hpp"

namespace curepro {
namespace {

bool is_package_folder(const fs::path& folder) {
  return has(Strings{"site-packages", "dist-packages"}, folder.filename()) && is_folder(folder);
}

void add_package_folders(const fs::path& prefix, Paths& folders) {
  // Debian's pip installs below local.
  for (const char* lib : {"local/lib", "lib", "lib64"}) {
    for (const fs::path& python : list_folder(prefix / lib)) {
      if (!python.filename().native().starts_with("python3")) continue;
      for (const fs::path& folder : {python / "site-packages", python / "dist-packages"}) {
        if (is_folder(folder)) add_once(folders, real_path(folder));
      }
    }
  }
}

/// An editable install, and an environment that is layered on another, name folders in such files.
void add_folders_of_pth_files(Paths& folders) {
  for (const fs::path& folder : Paths(folders)) {
    for (const fs::path& file : list_folder(folder)) {
      if (file.extension() != ".pth" || !is_file(file)) continue;
      for (const std::string& line : split(read_file(file), "\r\n")) {
        if (!trim(line).empty() && is_folder(folder / trim(line)))
          add_once(folders, real_path(folder / trim(line)));
      }
    }
  }
}

PythonEnvironment environment_in(const fs::path& prefix) {
  static const Pattern sees_base(R"((?i)\binclude-system-site-packages\s*=\s*true)");
  static const Pattern base_bin(R"((?:^|\x{FEFF})home\s*=(.+))");
  PythonEnvironment environment{real_path(prefix)};
  add_package_folders(prefix, environment.package_folders);
  add_folders_of_pth_files(environment.package_folders);
  const std::string settings =
      is_file(prefix / "pyvenv.cfg") ? read_file(prefix / "pyvenv.cfg") : "";
  if (sees_base.found_in(settings) && base_bin.found_in(settings))
    add_package_folders(real_path(trim(base_bin.capture(settings))).parent_path(),
                        environment.package_folders);
  return environment;
}

std::string normal_package_name(const std::string& name) {
  return join(split(lower(name), "-_."), "-");
}

}  // namespace

std::optional<PythonEnvironment> python_environment_at(const fs::path& place) {
  static const Pattern interpreter(R"(\Apython(?:3(?:\.\d+t?)?)?\z)");
  if (place.empty()) return std::nullopt;
  if (is_file(place / "pyvenv.cfg") || is_folder(place / "conda-meta"))
    return environment_in(place);
  // The link itself is not followed, since it leads out of a virtual environment.
  const fs::path bin = real_path(fs::absolute(place).parent_path());
  if (!interpreter.found_in(place.filename().native()) || bin.filename() != "bin" ||
      !is_executable(place))
    return std::nullopt;
  return environment_in(bin.parent_path());
}

std::optional<PythonEnvironment> python_packages_at(const fs::path& place) {
  if (auto environment = python_environment_at(place)) return environment;
  if (!is_folder(place)) return std::nullopt;
  if (const fs::path folder = real_path(place); is_package_folder(folder))
    return PythonEnvironment{folder, {folder}};
  PythonEnvironment prefix = environment_in(place);
  return prefix.package_folders.empty() ? std::nullopt : std::optional(prefix);
}

bool PythonPackage::has_file(const fs::path& file) const {
  if (!is_inside(file, base) || !is_file(file_list)) return false;
  const std::string named = file.lexically_relative(base);
  const std::string list = '\n' + read_file(file_list);
  return contains(list, '\n' + named + ',') || contains(list, '"' + named + '"');
}

std::vector<PythonPackage> packages_of(const PythonEnvironment& environment) {
  static const Pattern of_pip(R"(\A([^-]+)-([^-]+?)(?:-py[\d.]+)?\.(?:dist|egg)-info\z)");
  static const Pattern of_conda(R"(\A(.+)-([^-]+)-[^-]+\.json\z)");
  std::vector<PythonPackage> packages;
  for (const fs::path& folder : environment.package_folders) {
    for (const fs::path& entry : list_folder(folder)) {
      if (const auto named = of_pip.groups(entry.filename().native()))
        packages.push_back(
            {normal_package_name((*named)[1]), (*named)[2], folder, entry / "RECORD"});
    }
  }
  for (const fs::path& entry : list_folder(environment.root / "conda-meta")) {
    if (const auto named = of_conda.groups(entry.filename().native()))
      packages.push_back({normal_package_name((*named)[1]), (*named)[2], environment.root, entry});
  }
  return packages;
}

}  // namespace curepro
