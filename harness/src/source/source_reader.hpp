#pragma once

#include "compiler/cuda_call.hpp"
#include "source/expression.hpp"
#include "util/pattern.hpp"

namespace curepro {

/// Searches a call's source and the project's own headers that it includes, with no compiler.
/// Comments are left out, and so is code that the call's -D flags or the version turn off.
class SourceReader {
 public:
  /// Whether the source is there to be read.
  bool can_read(const CudaCall& call, const VersionPoint& version);

  /// "FILE: the line", for the first match; empty if there is none.
  std::string find(const Pattern& pattern, const CudaCall& call, const VersionPoint& version);

 private:
  struct Text {
    fs::path file;
    std::string code;
    Strings includes;
    std::map<std::string, std::string> matches;  ///< by pattern
  };

  /// Null if it cannot be read.
  Text* text_of(const fs::path& file, const CudaCall& call, const VersionPoint& version);
  const std::vector<Text*>& texts_of(const CudaCall& call, const VersionPoint& version);

  std::map<std::pair<std::string, size_t>, std::optional<Text>> texts_;  ///< by file and macros
  std::map<std::string, bool> present_;
  std::string last_call_;
  std::vector<Text*> last_texts_;
};

}  // namespace curepro
