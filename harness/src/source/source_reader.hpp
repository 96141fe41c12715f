#pragma once

#include "compiler/cuda_call.hpp"
#include "source/includes.hpp"
#include "source/source_file.hpp"

namespace curepro {

/// A file that a call may compile, and that was not searched.
struct Unread {
  fs::path file;  ///< for an #include that was not followed, the file that has it
  std::string reason;
};

/// Searches a call's source and the project's own headers that it includes, with no compiler.
/// Comments are left out, and so is code that the call's -D flags or the version turn off. Each
/// file is read and kept once. Questions about one call are quickest one after the other.
class SourceReader {
 public:
  /// "FILE: the line", for the first match; empty if there is none in what could be read.
  std::string find(const Pattern& pattern, const CudaCall& call, const VersionPoint& version);
  /// It lasts until the next question about another call.
  const std::vector<Unread>& unread(const CudaCall& call, const VersionPoint& version);
  /// The source and the headers that were searched.
  Paths files_of(const CudaCall& call, const VersionPoint& version);
  /// Whether it defines the program's `main`, unless behind a switch such as `#ifdef STANDALONE`
  /// that nothing turns on.
  bool has_main(const CudaCall& call, const VersionPoint& version);

 private:
  struct Reached {
    SourceFile* file;
    SourceFile::View* view;
  };
  /// Where the headers of a call are looked for. Calls with the same folders share it.
  struct Places {
    Paths quote_folders;
    Paths folders;
    HeaderFinder own;
    HeaderFinder foreign;  ///< the system's and the toolkit's, which are not searched
    bool lacks_folder = false;
  };

  void turn_to(const CudaCall& call, const VersionPoint& version);
  void choose_places(const CallSettings& settings);
  void walk();
  const SourceLines* enter(const fs::path& file);
  Paths headers_at(const fs::path& file, const SourceLine& line, bool is_sure);
  Paths header_for(const HeaderName& header, const fs::path& from, bool is_sure);
  bool is_changed_in_source(const std::string& macro) const;

  std::unordered_map<std::string, SourceFile> files_;
  std::unordered_map<std::string, std::string> refusals_;  ///< why a file cannot be read
  std::optional<Places> places_;

  // Of the call that was last asked about.
  std::optional<CudaCall> call_;
  CompileSetting setting_;
  std::vector<Reached> reached_;
  std::unordered_map<std::string, const SourceFile::View*> entered_;  ///< null if it is unread
  std::map<std::string, std::vector<HeaderName>> header_macros_;
  std::vector<Unread> unread_;
};

}  // namespace curepro
