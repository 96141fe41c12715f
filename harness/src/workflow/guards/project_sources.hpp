#pragma once

#include "source/cmake_variables.hpp"
#include "source/includes.hpp"
#include "workflow/guards/guard.hpp"
#include "workflow/guards/project_macros.hpp"

namespace curepro {

/// A source or CMake file that could be read.
struct ProjectFile {
  fs::path path;
  bool is_cmake = false;
  SourceLines directives;  ///< or a CMake file's commands
};

/// A version macro that only a header defines, and that the start of a file surely lacks.
struct MissingMacro {
  std::string name;
  std::string header;
  int until_line = 0;
};

/// The sources and CMake files at or below some paths, and what they define for each other.
class ProjectSources {
 public:
  /// Throws Error if one of the paths is not there.
  explicit ProjectSources(const Paths& paths);

  const std::vector<ProjectFile>& files() const { return files_; }
  /// One `unknown` guard for each file or folder that could not be read.
  const std::vector<Guard>& unread() const { return unread_; }
  const ProjectMacros& macros() const { return macros_; }
  const CMakeVariables& variables() const { return variables_; }

  /// Whether it seems to bring one, so that a toolkit does not tell which CCCL it uses.
  bool has_own_cccl() const;
  /// A file that includes nothing lacks none: it is taken to be a part of another.
  std::vector<MissingMacro> missing_macros(const ProjectFile& file);

 private:
  void add(const fs::path& file, bool is_named);
  void note_commands(const SourceLines& commands);
  bool brings_no_version(const std::string& header) const;

  std::vector<ProjectFile> files_;
  std::vector<Guard> unread_;
  ProjectMacros macros_;
  CMakeVariables variables_;
  std::map<fs::path, size_t> by_real_name_;
  std::set<fs::path> file_names_;
  std::set<fs::path> included_sources_;  ///< by their file names
  bool fetches_cccl_ = false;
  bool build_adds_macros_ = false;  ///< by -DCUDA_VERSION, or a header that every source gets
  HeaderFinder finder_;
};

}  // namespace curepro
