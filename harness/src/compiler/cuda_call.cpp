#include "compiler/cuda_call.hpp"

#include <fmt/format.h>

#include "compiler/flags.hpp"

namespace curepro {
namespace {

void take_archs(const Arguments& arguments, CallSettings& settings) {
  for (const Argument& option : arguments) {
    if (!option.means(Meaning::architecture)) continue;
    if (option.is("-arch") && option.text != arguments.value("-arch")) continue;
    const Strings named = archs_named_by(option);
    for (const std::string& arch : named)
      settings.archs.insert(std::isdigit(static_cast<unsigned char>(arch[0])) != 0 ? "sm_" + arch
                                                                                   : arch);
    // The rest of a -gencode, and -code, say only what is made of the virtual architecture.
    static const Pattern of_gencode(R"(arch="?[a-z]+_(\d+))");
    static const Pattern suffix(R"(\A(\d+)[af]\z)");
    if (option.is("-gencode")) {
      if (of_gencode.found_in(option.text))
        settings.virtual_archs.insert(of_gencode.capture(option.text));
    } else if (!option.is("-code")) {
      for (const std::string& arch : named)
        settings.virtual_archs.insert(suffix.replace(arch, R"(\1)"));
    }
  }
}

void take_flags(const Arguments& arguments, CallSettings& settings) {
  std::map<std::string_view, const Argument*> last;
  for (const Argument& argument : arguments) {
    if (argument.row != nullptr) last[argument.row->name] = &argument;
  }
  const auto add = [&](std::string usual, std::string spelled_long) {
    settings.flags.push_back(std::move(usual));
    settings.long_flags.push_back(std::move(spelled_long));
  };
  for (const Argument& argument : arguments) {
    const OptionRow* row = argument.row;
    if (argument.is_operand()) continue;
    if (row == nullptr || (row->takes == Takes::attached && row->adds_up())) {
      add(join(argument.words, "="), join(argument.words, "="));
    } else if (row->adds_up() || last[row->name] == &argument) {
      const bool is_joined = row->name.size() == 2 && row->name != "-x" && row->name != "-o";
      if (argument.values.empty()) add(std::string(row->name), row->long_spelling());
      for (const std::string& value : argument.values)
        add(fmt::format("{}{}{}", row->name, is_joined ? "" : "=", value),
            fmt::format("{}={}", row->long_spelling(), value));
    }
  }
}

/// nvcc gives the host compiler what came through -Xcompiler first, and then its own options.
std::vector<Argument> as_the_preprocessor_sees(const Arguments& arguments, Reader reader) {
  std::vector<Argument> seen;
  if (reader == Reader::nvcc) seen = arguments.forwarded_to(Reader::host).with_forwarded();
  append(seen, arguments
                   .without([](const Argument& argument) {
                     return argument.means(Meaning::forward) &&
                            argument.row->passes_to != Reader::preprocessor;
                   })
                   .with_forwarded());
  return seen;
}

void take_headers_and_macros(const std::vector<Argument>& options, CallSettings& settings) {
  Paths system_folders;
  Paths last_folders;
  for (const Argument& option : options) {
    for (const std::string& value : option.values) {
      const size_t equals = value.find('=');
      if (option.means(Meaning::define)) {
        settings.macros.push_back({value.substr(0, equals),
                                   equals == std::string::npos ? "1" : value.substr(equals + 1)});
      } else if (option.means(Meaning::undefine)) {
        settings.macros.push_back({value, std::nullopt});
      } else if (option.means(Meaning::forced_include)) {
        settings.forced_includes.push_back(value);
      } else if (option.means(Meaning::options_file)) {
        settings.unread_files.push_back(value);
      } else if (option.means(Meaning::header_folder)) {
        Paths* folders = &system_folders;
        if (option.is("-I")) folders = &settings.include_folders;
        if (option.is("-iquote")) folders = &settings.quote_folders;
        if (option.is("-idirafter")) folders = &last_folders;
        folders->push_back(path_from(settings.folder, replace_all(value, "\"", "")));
      }
    }
  }
  append(settings.include_folders, system_folders);
  append(settings.include_folders, last_folders);
}

/// The variables that the line sets are searched as -I and -isystem are.
Strings with_implied_flags(const ToolCall& call, Reader reader) {
  Strings words = call.arguments;
  for (const auto& [name, option] :
       {std::pair{"CPATH", "-I"}, {"CPLUS_INCLUDE_PATH", "-isystem"}}) {
    if (!call.variables.contains(name)) continue;
    for (const std::string& folder : split(call.variables.at(name), ":"))
      append(words, {option, folder});
  }
  if (reader != Reader::nvcc) return words;
  if (Arguments(words).has("-dc")) words.emplace_back("-rdc=true");
  return call.is_nvcc() || call.is_host_only() ? words : as_nvcc_wrapper_hands_on(words);
}

SourceLanguage language_of(const fs::path& source, const std::string& named) {
  static const Strings of_cxx{".cpp", ".cc", ".cxx", ".c++", ".C", "c++", "c++-header"};
  const std::string kind = named.empty() ? source.extension().string() : named;
  if (kind == ".cu" || kind == ".cuh" || kind == "cu" || kind == "cuda")
    return SourceLanguage::cuda;
  if (kind == ".c" || kind == "c") return SourceLanguage::c;
  return has(of_cxx, kind) ? SourceLanguage::cxx : SourceLanguage::other;
}

}  // namespace

std::set<std::string> CallSettings::arch_list(const std::optional<Version>& nvcc) const {
  if (!virtual_archs.empty()) return virtual_archs;
  if (!nvcc) return {"default"};
  return {nvcc->major >= 13 ? "75" : "52"};
}

std::vector<CudaCall> cuda_calls_in(const ToolCall& call) {
  const Reader reader = call.reader();
  Arguments(call.arguments, reader).require_complete();
  const Arguments arguments(with_implied_flags(call, reader), reader);
  const auto settings = std::make_shared<CallSettings>();
  settings->folder = call.folder;
  take_flags(arguments, *settings);
  take_archs(arguments, *settings);
  take_headers_and_macros(as_the_preprocessor_sees(arguments, reader), *settings);
  const bool is_nvcc = reader == Reader::nvcc && !call.is_host_only();
  settings->compiler = is_nvcc ? CallCompiler::nvcc : CallCompiler::host;
  const Strings sources = arguments.sources();
  const Strings languages = arguments.languages();
  std::vector<CudaCall> calls;
  for (size_t i = 0; i < sources.size(); ++i) {
    SourceLanguage language = language_of(sources[i], languages[i]);
    if (language == SourceLanguage::cxx && call.has_own_cuda()) language = SourceLanguage::cuda;
    if (language == SourceLanguage::cuda && !is_nvcc && contains(call.name(), "clang"))
      settings->compiler = CallCompiler::clang_cuda;
    calls.push_back({path_from(call.folder, sources[i]), language, settings});
  }
  return calls;
}

std::optional<Version> toolkit_named_by_path(std::string_view text) {
  static const Pattern folder(
      R"((?i)[/\\](?:cuda(?:-?toolkit)?[-_/\\]v?|nvcc-)(\d\d\.\d(?:\.\d{1,3})?)(?:[/\\-]|\z))");
  return folder.found_in(text) ? std::optional(parse_version(folder.capture(text))) : std::nullopt;
}

}  // namespace curepro
