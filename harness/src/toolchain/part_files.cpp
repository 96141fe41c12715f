#include "toolchain/part_files.hpp"

#include "binary/elf.hpp"
#include "util/error.hpp"
#include "util/pattern.hpp"

namespace curepro {

std::string compiler_called(const fs::path& file) {
  // A wheel that bundles a library puts a hash into its name.
  static const Pattern library(R"(\Alib(nvrtc|nvJitLink)(?:-[0-9a-f]{8})?\.so(?:\.\d+)*\z)");
  const std::string name = file.filename();
  if (name == "ptxas" || (name.starts_with("ptxas-") && is_executable(file))) return "ptxas";
  if (!name.starts_with("libnv") || file.parent_path().filename() == "stubs") return "";
  return lower(library.capture(name));
}

Version build_written_in(const fs::path& file) {
  static const Pattern banner(
      R"(Cuda compilation tools, release [\d.]+, V(\d{1,3}\.\d{1,3}\.\d{1,4}))");
  const std::string name = file.filename();
  if (!is_file(file)) throw Error("{} is missing", name);
  const std::string bytes = read_file(file);
  if (is_truncated_program(file)) throw Error("{} is cut short", name);
  if (!is_whole_elf(bytes)) throw Error("{} is no program or library for Linux", name);
  const std::string build = banner.capture(bytes);
  if (build.empty()) throw Error("{} names no release of CUDA", name);
  return parse_version(build);
}

}  // namespace curepro
