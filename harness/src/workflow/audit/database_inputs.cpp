#include "workflow/audit/database_inputs.hpp"

#include "compiler/compile_commands.hpp"
#include "util/interrupt.hpp"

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

/// Tells each entry's toolkit without running anything: from what CMake noted beside the database,
/// from nvcc's own bytes, or from the names of folders.
class EntryToolkits {
 public:
  explicit EntryToolkits(fs::path folder) : folder_(std::move(folder)) {}

  std::optional<Version> of(const ToolCall& call) {
    const fs::path program =
        contains(call.program, "/") ? path_from(call.folder, call.program) : fs::path(call.program);
    const auto [known, is_new] = by_program_.try_emplace(program);
    if (is_new) known->second = of_program(call, program);
    return known->second ? known->second : toolkit_named_by_path(join(call.arguments, "/ "));
  }

 private:
  std::optional<Version> of_program(const ToolCall& call, const fs::path& program) const {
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

  fs::path folder_;
  std::map<fs::path, std::optional<Version>> by_program_;
};

/// Throws Error with the reason for which the entry is left out.
void read_entry(const DatabaseEntry& entry, EntryToolkits& toolkits, AuditInput& input) {
  const ToolCall call = entry.call();
  const fs::path source = path_from(call.folder, entry.source_in(call));
  const std::vector<CudaCall> compiles = cuda_calls_in(call);
  const CudaCall* compile = first_where(compiles, [&](auto& one) { return one.source == source; });
  const bool is_by_nvcc = compile != nullptr ? compile->settings->compiler == CallCompiler::nvcc
                                             : call.is_nvcc() || call.is_nvcc_wrapper();
  if (is_by_nvcc && compile == nullptr) throw Error("nvcc does not take it as a source");
  if (!is_by_nvcc) {
    if (source.extension() == ".cu" ||
        (compile != nullptr && compile->language == SourceLanguage::cuda))
      throw Error("it is compiled by {}, and the cases are measured with nvcc", call.name());
    input.if_clean = Irrelevance::no_cuda_code;
    if (compile == nullptr) return;
  }
  input.call = *compile;
  if (const auto toolkit = toolkits.of(call)) input.toolkits = {*toolkit};
  input.file.archs.assign(compile->settings->archs.begin(), compile->settings->archs.end());
}

}  // namespace

void read_database(std::string_view text, const AuditedFile& database, const fs::path& folder,
                   const OnInput& use) {
  EntryToolkits toolkits(folder);
  bool has_cuda = false;
  for (const DatabaseEntry& entry : read_compile_commands(text, folder)) {
    throw_if_interrupted();
    AuditInput input{{.name = entry.source, .path = database.path, .source = entry.source}};
    try {
      read_entry(entry, toolkits, input);
    } catch (const Error& error) {
      input.file.problem = fmt::format("in {}: {}", database.name, error.what());
    }
    has_cuda = has_cuda || !input.if_clean;
    use(std::move(input));
  }
  if (!has_cuda) throw Error("nvcc compiles none of its entries");
}

}  // namespace curepro
