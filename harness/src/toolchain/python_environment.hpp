#pragma once

#include <optional>

#include "util/files.hpp"

namespace curepro {

/// A virtual or conda environment, or another installation of Python. It is only ever read.
struct PythonEnvironment {
  fs::path root;
  Paths package_folders;  ///< in the order in which Python searches them
};

/// `place` is a folder with pyvenv.cfg or conda-meta, or the python in any installation's bin.
std::optional<PythonEnvironment> python_environment_at(const fs::path& place);
/// Also takes any other prefix that has packages, and a site-packages folder.
std::optional<PythonEnvironment> python_packages_at(const fs::path& place);

/// What pip or conda has installed.
struct PythonPackage {
  std::string name;  ///< in lower case, with hyphens
  std::string version;
  fs::path base;       ///< the folder that its files are named from
  fs::path file_list;  ///< pip's RECORD, or the file in conda-meta

  std::string title() const { return name + " " + version; }
  bool has_file(const fs::path& file) const;
};

/// Those of pip come first.
std::vector<PythonPackage> packages_of(const PythonEnvironment& environment);

}  // namespace curepro
