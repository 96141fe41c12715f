#pragma once

#include <set>

#include "source/branches.hpp"
#include "source/macros.hpp"
#include "util/pattern.hpp"

namespace curepro {

/// The macros and facts under which a file is compiled.
struct CompileSetting {
  std::map<std::string, Macro> macros;
  VersionPoint version;
  bool is_nvcc = false;

  bool operator==(const CompileSetting&) const = default;
};

/// A source or header, read once, however many calls reach it.
class SourceFile {
 public:
  /// What is compiled of it under some setting. All settings that take the same branches share it.
  struct View {
    std::vector<Truth> taken;
    SourceLines includes;                        ///< and each #define that names a header
    std::set<int> doubtful_includes;             ///< by line: those that may not be compiled
    std::set<std::string> changed_macros;        ///< by #define or #undef
    std::map<std::string, std::string> matches;  ///< by pattern
  };

  /// Throws Error, as read_source does.
  explicit SourceFile(const fs::path& path);

  const fs::path& path() const { return path_; }
  View& view(const CompileSetting& setting);
  /// "FILE: the text" of the first match; empty if there is none.
  const std::string& find(const Pattern& pattern, View& view) const;
  bool has_main(const View& view) const;
  /// The names in its conditions.
  const std::set<std::string>& tested() const { return tested_; }

 private:
  CompileSetting relevant_part(const CompileSetting& setting) const;
  View make_view(std::vector<Truth> taken) const;

  fs::path path_;
  SourceLines lines_;  ///< those of code that follow each other are joined into one
  Branches branches_;
  std::set<std::string> tested_;
  std::map<std::vector<Truth>, View> views_;
  CompileSetting last_setting_;
  View* last_view_ = nullptr;
};

}  // namespace curepro
