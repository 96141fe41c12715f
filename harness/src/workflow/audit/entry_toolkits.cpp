#include "workflow/audit/entry_toolkits.hpp"

#include "compiler/cuda_call.hpp"
#include "util/error.hpp"
#include "util/pattern.hpp"

namespace curepro {
namespace {

std::string text_if_there(const fs::path& file) {
  try {
    return is_file(file) ? read_file(file, 256 * MiB) : "";
  } catch (const Error&) {
    return "";
  }
}

std::optional<Version> version_in(std::string_view text, const Pattern& pattern) {
  const std::string found = pattern.capture(text);
  return found.empty() ? std::nullopt : std::optional(parse_version(found));
}

}  // namespace

std::optional<Version> EntryToolkits::of(const ToolCall& call) {
  const fs::path program =
      contains(call.program, "/") ? path_from(call.folder, call.program) : fs::path(call.program);
  const auto [known, is_new] = by_program_.try_emplace(program);
  if (is_new) known->second = of_program(call, program);
  return known->second ? known->second : toolkit_named_by_path(join(call.arguments, "/ "));
}

std::optional<Version> EntryToolkits::of_program(const ToolCall& call,
                                                 const fs::path& program) const {
  static const Pattern in_cmake(R"re(set\(CMAKE_CUDA_COMPILER_VERSION "(\d+\.\d+\.\d+)")re");
  static const Pattern in_cache(
      R"(^FIND_PACKAGE_MESSAGE_DETAILS_CUDAToolkit:.*\[v(\d+\.\d+\.\d+))");
  static const Pattern in_nvcc(R"(Cuda compilation tools, release [\d.]+, V(\d+\.\d+\.\d+))");
  for (const fs::path& noted : list_folder(folder_ / "CMakeFiles")) {
    const std::string notes = text_if_there(noted / "CMakeCUDACompiler.cmake");
    if (contains(notes, '"' + call.program + '"') && contains(notes, "_ID \"NVIDIA\""))
      return version_in(notes, in_cmake);
  }
  if (call.is_nvcc() && program.is_absolute()) {
    if (auto version = version_in(text_if_there(program), in_nvcc)) return version;
  }
  if (auto named = toolkit_named_by_path(call.program)) return named;
  if (call.is_nvcc()) return std::nullopt;
  return version_in(text_if_there(folder_ / "CMakeCache.txt"), in_cache);
}

}  // namespace curepro
