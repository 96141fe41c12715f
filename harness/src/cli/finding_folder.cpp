#include "cli/finding_folder.hpp"

#include <unistd.h>

#include "suite/suite.hpp"

namespace curepro {

void prepare_finding_folder(const std::string& folder) {
  if (folder.empty()) return;
  if (folder == "-") throw Error("-o takes a folder; --json prints the findings");
  require_outside_cases(fs::path(folder) / "case");
  make_folders(folder);
  if (access(folder.c_str(), W_OK) != 0)
    throw Error("cannot write into {}: {}", folder, errno_text());
}

}  // namespace curepro
