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

/// The sources and CMake files at or below some paths, and what they define for each other.
class ProjectSources {
 public:
  /// Throws Error if one of the paths is not there.
  explicit ProjectSources(const Paths& paths);
  ProjectSources(const ProjectSources&) = delete;
  ProjectSources& operator=(const ProjectSources&) = delete;
  ~ProjectSources() = default;

  const std::vector<ProjectFile>& files() const { return files_; }
  /// One `unknown` guard for each file or folder that could not be read.
  const std::vector<Guard>& unread() const { return unread_; }
  const ProjectMacros& macros() const { return macros_; }
  const CMakeVariables& variables() const { return variables_; }

  /// The version macros that only a header defines, and that a file surely lacks. Each comes with
  /// that header's name. A file that includes nothing is taken to be a part of another.
  std::map<std::string, std::string> missing_macros(const ProjectFile& file);

 private:
  void add(const fs::path& file, bool is_named);
  void note_commands(const SourceLines& commands);

  std::vector<ProjectFile> files_;
  std::vector<Guard> unread_;
  ProjectMacros macros_;
  CMakeVariables variables_;
  std::map<fs::path, size_t> by_real_name_;
  std::set<fs::path> included_names_;
  bool build_adds_macros_ = false;  ///< by -DCUDA_VERSION, or a header that every source gets
  HeaderFinder finder_;
};

}  // namespace curepro
