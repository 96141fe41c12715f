#include "compiler/entry_reader.hpp"

#include "compiler/cuda_call.hpp"
#include "compiler/cuda_folders.hpp"
#include "compiler/flags.hpp"
#include "util/error.hpp"
#include "util/lists.hpp"
#include "util/pattern.hpp"
#include "util/shell.hpp"

namespace curepro {
namespace {

EntryCompiler compiler_of(const ToolCall& call, const fs::path& source) {
  if (call.is_nvcc()) return EntryCompiler::nvcc;
  if (call.is_nvcc_wrapper())
    return call.is_host_only() ? EntryCompiler::host : EntryCompiler::nvcc_wrapper;
  if (call.has_own_cuda() || source.extension() == ".cuf")
    throw Error("{} brings a CUDA of its own, which cannot be exchanged", call.name());
  for (const CudaCall& found : cuda_calls_in(call)) {
    if (found.source.filename() != source.filename() || found.language != SourceLanguage::cuda)
      continue;
    if (found.settings->compiler == CallCompiler::clang_cuda) return EntryCompiler::clang_cuda;
    throw Error("its compiler, {}, is not nvcc, nvcc_wrapper or clang++", call.name());
  }
  return EntryCompiler::host;
}

/// It writes a file, or keeps us from reading the messages or the output.
bool is_harmful(const Argument& option) {
  return option.writes() || option.means(Meaning::messages) || option.means(Meaning::query) ||
         option.means(Meaning::run);
}

/// Makes a BuildEntry's arguments of those of one call.
class EntrySorter {
 public:
  EntrySorter(BuildEntry& entry, std::string source_word)
      : entry_(entry), source_word_(std::move(source_word)) {}

  void sort(const Arguments& given) {
    given.require_complete();
    entry_.host = given.value("-ccbin");
    const Strings sources = given.sources();
    // An entry may stand for one source of a call that compiles several and links them.
    const Arguments own = given.without([&](const Argument& one) {
      const std::string& word = one.words[0];
      if (one.is_operand())
        return word != source_word_ && (has(sources, word) || is_binary_name(word));
      const std::optional<Emit> asked = Arguments(one.words).emit();
      return (asked && is_linked(*asked)) || one.is("-link") || one.means(Meaning::host_compiler) ||
             one.means(Meaning::toolkit) || word == "--host-only";
    });
    entry_.arguments = own.edited([&](const Argument& option, Reader) -> std::optional<Strings> {
      if (is_harmful(option) || option.means(Meaning::precompiled_header)) return Strings{};
      return option.means(Meaning::header_folder) ? without_other_cuda(option) : std::nullopt;
    });
    if (entry_.compiler == EntryCompiler::host && !has_mark_)
      append(entry_.arguments, {"-isystem", std::string(toolkit_headers_mark)});
    if (!own.has(Meaning::stage)) entry_.arguments.emplace_back("-c");
  }

 private:
  std::optional<Strings> without_other_cuda(const Argument& option) {
    Strings words;
    Strings kept;
    for (const std::string& given : option.values) {
      const fs::path folder = path_from(entry_.folder, given);
      const bool is_other_cuda = is_toolkit_path(folder);
      if (entry_.compiler == EntryCompiler::host && (is_other_cuda || holds_cuda_headers(folder)) &&
          !std::exchange(has_mark_, true))
        words = {is_other_cuda && option.is("-I") ? "-I" : "-isystem",
                 std::string(toolkit_headers_mark)};
      if (is_other_cuda) {
        add_once(entry_.other_cuda_folders, folder.string());
      } else {
        kept.push_back(given);
      }
    }
    if (words.empty() && kept == option.values) return std::nullopt;
    append(words, option.with_values(kept));
    return words;
  }

  BuildEntry& entry_;
  std::string source_word_;
  bool has_mark_ = false;
};

bool may_use_cuda(const ToolCall& call, const fs::path& source) {
  static const Pattern other_language(R"((?i)\A\.(?:f\d*|for|ftn|fpp|s|asm|rc|swift|rs)\z)");
  return call.is_nvcc() || has(call.arguments, "-cuda") ||
         !other_language.found_in(source.extension().native());
}

}  // namespace

std::optional<BuildEntry> runnable_entry(const DatabaseEntry& entry, Wrappers& wrappers) {
  ToolCall call = entry.call();
  if (!may_use_cuda(call, entry.source)) return std::nullopt;
  call = wrappers.resolve(std::move(call));
  call.arguments = with_options_files(call.arguments, call.folder, call.reader());
  if (!is_file(entry.source))
    throw Error("the file is not there; a generated one takes a build first");
  if (!is_folder(call.folder)) throw Error("its folder, {}, is not there", call.folder.string());
  BuildEntry runnable{.folder = call.folder,
                      .source = entry.source,
                      .compiler = compiler_of(call, entry.source),
                      .variables = harmless_variables(call.variables, call.folder)};
  for (const char* ours : {"PATH", "TMPDIR", "CUDA_ROOT"}) runnable.variables.erase(ours);
  if (!call.is_nvcc()) {
    const auto program = call.path();
    if (!program) throw Error("its compiler, {}, is not on this machine", call.program);
    runnable.program = *program;
  }
  EntrySorter(runnable, entry.source_in(call)).sort(Arguments(call.arguments, call.reader()));
  if (runnable.host.empty())
    runnable.host = call.is_nvcc_wrapper() ? wrappers.default_host(call) : "";
  if (!runnable.host.empty()) runnable.host = host_named_by(runnable.host, call.folder);
  // What the wrapper does under --host-only is to run that compiler.
  if (call.is_host_only()) runnable.program = find_program(runnable.host).value_or(runnable.host);
  return runnable;
}

Strings harmless_flags(const Strings& flags, const fs::path& folder, Reader reader) {
  return Arguments(with_options_files(flags, folder, reader), reader)
      .without_anywhere(is_harmful)
      .words();
}

Environment harmless_variables(Environment variables, const fs::path& folder) {
  static const std::map<std::string, Reader> of_flags{{"NVCC_PREPEND_FLAGS", Reader::nvcc},
                                                      {"NVCC_APPEND_FLAGS", Reader::nvcc},
                                                      {"PTXAS_FLAGS", Reader::ptxas},
                                                      {"CUDAFE_FLAGS", Reader::other},
                                                      {"NVVM_FLAGS", Reader::other}};
  for (const char* name : {"DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES", "NVCC_WRAPPER_TMPDIR"})
    variables.erase(name);
  for (auto& [name, value] : variables) {
    if (!of_flags.contains(name)) continue;
    const Strings given = shell_split(value);
    const Strings kept = harmless_flags(given, folder, of_flags.at(name));
    if (kept != given) value = shell_join(kept);
  }
  return variables;
}

BuildEntry with_other_arch(BuildEntry entry, int number, const std::string& arch) {
  if (entry.compiler == EntryCompiler::host) return entry;
  const Reader reader = entry.runs_nvcc() ? Reader::nvcc : Reader::host;
  entry.arguments = without_arch(entry.arguments, number, reader);
  if (!Arguments(entry.arguments, reader).has(Meaning::architecture))
    entry.arguments.push_back((entry.runs_nvcc() ? "-arch=" : "--cuda-gpu-arch=") + arch);
  return entry;
}

}  // namespace curepro
