#include "compiler/tool_call.hpp"

#include <span>

#include "util/lists.hpp"
#include "util/pattern.hpp"
#include "util/shell.hpp"

namespace curepro {
namespace {

using Words = std::span<const std::string>;

bool names_nvcc(const std::string& word) {
  static const Pattern name(R"(\A(?:[^=]*/)?nvcc(?:[-_]?[\d.]+)?\z)");
  return name.found_in(word);
}

bool take_assignment(const std::string& word, ToolCall& call) {
  static const Pattern assignment(R"(\A([A-Za-z_]\w*)=((?s:.*))\z)");
  const auto parts = contains(word, "=") ? assignment.groups(word) : std::nullopt;
  if (parts) call.variables[(*parts)[1]] = (*parts)[2];
  return parts.has_value();
}

bool leads_to_nvcc(const std::string& word) {
  const std::string name = fs::path(word).filename();
  return names_nvcc(word) ||
         (!contains(word, "=") && (name == "nvcc_wrapper" || name == "kokkos_launch_compiler"));
}

/// How many of the first words only lead up to the real program.
size_t launcher_length(Words words, ToolCall& call) {
  static const Strings launchers{"env",    "exec",    "time",   "nice",  "nohup",
                                 "ccache", "sccache", "distcc", "icecc", "buildcache",
                                 "-",      "-i",      "--"};
  const std::string name = fs::path(words[0]).filename();
  if (take_assignment(words[0], call) || has(launchers, name)) return 1;
  if (name == "cmake" && words.size() > 3 && words[1] == "-E" &&
      (words[2] == "env" || words[2] == "time"))
    return 3;
  // Any other launcher, and what a log puts before a line.
  for (size_t i = 0; i < words.size() && words[i] != "echo" && !words[i].starts_with('-'); ++i) {
    if (!leads_to_nvcc(words[i])) continue;
    for (const std::string& word : words.first(i)) take_assignment(word, call);
    return i;
  }
  return 0;
}

/// Its arguments are nvcc_wrapper, the compiler that it watches for, and the real call.
void follow_kokkos_launcher(ToolCall& call) {
  if (call.name() != "kokkos_launch_compiler" || call.arguments.size() < 3) return;
  const Strings given = call.arguments;
  const bool redirects = has(given, "-DKOKKOS_DEPENDENCE") && given[1] == given[2];
  call.program = given[redirects ? 0 : 2];
  call.arguments.assign(given.begin() + 3, given.end());
  if (redirects) call.host = given[1];
}

void take_nvcc_variables(ToolCall& call) {
  const auto take = [&](const char* name) {
    const auto found = call.variables.extract(name);
    return found ? found.mapped() : "";
  };
  const std::string host = take("NVCC_CCBIN");
  Strings words = host.empty() ? Strings{} : Strings{"-ccbin", host};
  append(words, shell_split(take("NVCC_PREPEND_FLAGS")));
  append(words, call.arguments);
  append(words, shell_split(take("NVCC_APPEND_FLAGS")));
  call.arguments = words;
}

std::vector<Strings> commands_in(Strings words) {
  static const Pattern redirection(R"(\A(?:\|\|?\z|[12&]?>))");
  if (words.size() > 1 && words[0].starts_with('(') && words.back().ends_with(')')) {
    words[0].erase(0, 1);
    words.back().pop_back();
    std::erase(words, "");
  }
  std::vector<Strings> commands(1);
  bool left_out = false;
  for (const std::string& word : words) {
    if (word == "&&" || word == ";") {
      commands.emplace_back();
      left_out = false;
      continue;
    }
    left_out = left_out || (word.find_first_of("|>") < 2 && redirection.found_in(word));
    if (!left_out) commands.back().push_back(word);
  }
  return commands;
}

}  // namespace

bool ToolCall::is_nvcc() const { return names_nvcc(program); }

bool ToolCall::has_own_cuda() const {
  static const Pattern of_hpc_sdk(R"(\A-(?:cuda|stdpar(?:=gpu)?|acc(?:=gpu)?|mp=gpu|gpu=.*)\z)");
  return !is_nvcc() && !is_nvcc_wrapper() &&
         any_of(arguments, [](const std::string& word) { return of_hpc_sdk.found_in(word); });
}

Reader ToolCall::reader() const {
  if (is_nvcc() || is_nvcc_wrapper()) return Reader::nvcc;
  if (name() == "ptxas") return Reader::ptxas;
  if (!has(arguments, "-DKOKKOS_DEPENDENCE")) return Reader::host;
  static constexpr std::array of_nvcc{"-arch", "-gencode", "-extended-lambda",
                                      "-expt-extended-lambda", "-expt-relaxed-constexpr"};
  const Arguments given(arguments);
  return any_of(of_nvcc, [&](const char* name) { return given.has(name); }) ? Reader::nvcc
                                                                            : Reader::host;
}

std::optional<fs::path> ToolCall::path() const {
  if (contains(program, "/")) return find_program(folder / program);
  const auto own = variables.find("PATH");
  return find_program(program,
                      (own == variables.end() ? "" : own->second + ":") + env_value("PATH"));
}

std::vector<ToolCall> tool_calls_in(const Strings& words, fs::path folder) {
  std::vector<ToolCall> calls;
  Environment exported;
  for (const Strings& command : commands_in(words)) {
    if (command.size() == 2 && command[0] == "cd") {
      folder = (folder / command[1]).lexically_normal();
      continue;
    }
    ToolCall call{folder, exported};
    const bool exports = !command.empty() && command[0] == "export";
    Words rest = Words(command).subspan(exports ? 1 : 0);
    for (size_t length = 1; !rest.empty() && length > 0; rest = rest.subspan(length))
      length = launcher_length(rest, call);
    if (exports) exported = call.variables;
    if (rest.empty() || rest[0] == ":" || rest[0] == "true") continue;
    call.program = rest[0];
    call.arguments.assign(rest.begin() + 1, rest.end());
    follow_kokkos_launcher(call);
    if (call.is_nvcc()) take_nvcc_variables(call);
    calls.push_back(std::move(call));
  }
  return calls;
}

}  // namespace curepro
