#include "workflow/audit/database_inputs.hpp"

#include "compiler/compile_commands.hpp"
#include "util/interrupt.hpp"
#include "workflow/audit/entry_toolkits.hpp"

namespace curepro {
namespace {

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
