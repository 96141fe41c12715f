#include "compiler/wrappers.hpp"

#include "util/lists.hpp"
#include "util/os/process.hpp"
#include "util/pattern.hpp"
#include "util/shell.hpp"

namespace curepro {
namespace {

bool is_mpi_wrapper(const ToolCall& call) {
  static const Pattern name(
      R"(\Ampi(?:cc|CC|cxx|c\+\+|g[cx][cx]|icc|icpc|icx|icpx)(?:[._-][\w.-]+)?\z)");
  return name.found_in(call.name());
}

const Pattern& c_compiler() {
  static const Pattern name(R"(\A(.*-)?(gcc|cc|clang)(-[\d.]+)?\z)");
  return name;
}

/// A source tree has it above core/src, and an install above include.
fs::path kokkos_wrapper_for(const ToolCall& call) {
  const Arguments arguments(call.arguments);
  Strings searched = arguments.values("-I");
  append(searched, arguments.values("-isystem"));
  for (const std::string& named : searched) {
    fs::path folder = call.folder / named;
    if (!is_file(folder / "Kokkos_Core.hpp")) continue;
    folder = real_path(folder);
    for (int up = 0; up < 3; ++up) {
      folder = folder.parent_path();
      if (is_executable(folder / "bin/nvcc_wrapper")) return folder / "bin/nvcc_wrapper";
    }
  }
  if (const auto on_path = find_program("nvcc_wrapper")) return *on_path;
  throw Error(
      "Kokkos's launcher hands it to nvcc_wrapper, which is neither beside Kokkos's headers nor on "
      "PATH");
}

}  // namespace

std::string Wrappers::ask(const ToolCall& call, const Strings& arguments) {
  const auto program = call.path();
  if (!program) throw Error("its compiler, {}, is not on this machine", call.program);
  Strings argv{*program};
  append(argv, arguments);
  Environment variables = call.variables;
  variables.erase("PATH");
  if (!call.host.empty()) variables["NVCC_WRAPPER_DEFAULT_COMPILER"] = call.host;
  std::string key = shell_join(argv);
  for (const auto& [name, value] : variables) key += fmt::format("\n{}={}", name, value);
  if (!answers_.contains(key)) {
    variables.merge(current_environment());
    answers_[key] = trim(last_lines(ask_tool(argv, variables), 1));
  }
  return answers_[key];
}

ToolCall Wrappers::resolve(ToolCall call) {
  if (is_mpi_wrapper(call)) {
    Strings question{"-show"};
    std::erase_if(call.arguments, [&](const std::string& word) {
      const bool is_its_own = word.starts_with("-cxx=") || word.starts_with("-cc=");
      if (is_its_own) question.push_back(word);
      return is_its_own;
    });
    const auto shown = tool_calls_in(shell_split(ask(call, question)), call.folder);
    if (shown.empty()) throw Error("`{} -show` names no compiler", call.program);
    call.program = shown[0].program;
    // It shows what a link takes too.
    const auto is_for_a_link = [](const Argument& one) {
      return one.means(Meaning::library) || one.means(Meaning::library_folder) || one.is("-Wl,");
    };
    append(call.arguments,
           Arguments(shown[0].arguments, shown[0].reader()).without(is_for_a_link).words());
  }
  if (call.is_nvcc() || call.is_nvcc_wrapper() || call.reader() != Reader::nvcc) return call;
  call.host = call.program;
  call.program = kokkos_wrapper_for(call);
  return call;
}

std::string Wrappers::default_host(const ToolCall& wrapper) {
  if (!wrapper.host.empty()) return wrapper.host;
  const Strings shown = split(ask(wrapper, {"--host-only", "--show"}), " ");
  if (shown.empty()) throw Error("`{} --show` names no compiler", wrapper.program);
  return shown[0];
}

ToolCall Wrappers::nvcc_call(const ToolCall& wrapper) {
  Strings question{"--show"};
  append(question, wrapper.arguments);
  // It runs what it shows with no quoting, and may go on to list the headers.
  const auto shown = tool_calls_in(split(ask(wrapper, question), " "), wrapper.folder);
  if (shown.empty()) throw Error("`{} --show` names no compiler", wrapper.program);
  return shown[0];
}

bool names_c_compiler(const fs::path& program) {
  return c_compiler().found_in(program.filename().native());
}

std::string host_named_by(const std::string& ccbin, const fs::path& folder) {
  const fs::path path = contains(ccbin, "/") ? path_from(folder, ccbin) : fs::path(ccbin);
  if (contains(ccbin, "/") && is_folder(path)) return path / "g++";
  const auto parts = c_compiler().groups(path.filename().native());
  if (!parts) return path;
  const std::string cxx = (*parts)[2] == "gcc" ? "g++" : (*parts)[2] == "cc" ? "c++" : "clang++";
  const fs::path sibling = path.parent_path() / ((*parts)[1] + cxx + (*parts)[3]);
  return find_program(sibling) || !find_program(path) ? sibling : path;
}

}  // namespace curepro
