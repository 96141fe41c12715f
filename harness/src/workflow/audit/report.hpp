#pragma once

#include "model/case.hpp"

namespace curepro {

enum class Level { possible, exposed, seen };
template <>
struct Names<Level> {
  static constexpr std::array all{"possible", "exposed", "seen"};
};

/// A known bug that the user's build has, or may have.
struct AuditFinding {
  Subject row;
  Level level = Level::possible;
  Strings files;
  std::string detail;  ///< the symbol, flag or line
  std::string cuda;    ///< empty if that is not known
  std::optional<std::string> fixed_in;
  bool accepted = false;
};

/// One file that has to do with CUDA, or may have.
struct AuditedFile {
  std::string name;
  fs::path path;  ///< of the file on disk, which may be the wheel that holds it
  Strings toolkits;
  Strings archs;
  std::string problem;  ///< why not all could be told; empty if it could
  bool accepted = false;
};

struct AuditReport {
  std::vector<AuditedFile> files;
  size_t without_cuda = 0;  ///< the other binaries
  Strings warnings;
  std::vector<AuditFinding> findings;  ///< the sure ones first, and among those the worst
};

}  // namespace curepro
