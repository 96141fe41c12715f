#include "workflow/crosscheck/command_calls.hpp"

#include <unistd.h>

#include <fstream>

#include "compiler/options.hpp"
#include "util/lists.hpp"
#include "util/os/process_watch.hpp"

namespace curepro {
namespace {

pid_t parent_of(pid_t process) {
  std::ifstream status(fmt::format("/proc/{}/status", process));
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("PPid:")) return std::stoi(line.substr(5));
  }
  return 0;
}

/// nvcc starts its tools through a shell, and ptxas may be behind a script.
std::optional<Program> nvcc_above() {
  pid_t process = getppid();
  for (int level = 0; level < 4 && process > 1; ++level, process = parent_of(process)) {
    Program program = program_of(process);
    if (program.file.filename() == "nvcc" && !program.argv.empty()) return program;
  }
  return std::nullopt;
}

}  // namespace

std::string PtxasCall::arch() const {
  static const Pattern real(R"(\A(sm_\d{2,3}[af]?)\z)");
  static const Pattern target(R"(^\s*\.target\s+(\w+))");
  const std::string named = Arguments(flags, Reader::ptxas).value("-arch");
  return real.capture(named.empty() ? target.capture(text) : named);
}

bool PtxasCall::optimises() const {
  const Arguments call(flags, Reader::ptxas);
  return call.has("-O") ? call.value("-O") != "0" : !call.has("-g");
}

std::optional<PtxasCall> read_ptxas_call(const Strings& words) {
  static const Pattern version(R"(^\s*\.version\s)");
  const fs::path folder = fs::current_path();
  const Arguments given(with_options_files(words, folder, Reader::ptxas), Reader::ptxas);
  PtxasCall call{.output = given.value("-o")};
  for (const Argument& argument : given) {
    if (argument.means(Meaning::output)) continue;
    std::string text = argument.is_operand() && is_file(argument.words[0])
                           ? read_file(argument.words[0], 4 * GiB)
                           : "";
    if (!version.found_in(text)) {
      append(call.flags, argument.words);
      continue;
    }
    if (!call.input.empty()) return std::nullopt;
    call.input = path_from(folder, argument.words[0]);
    call.text = std::move(text);
  }
  if (call.input.empty()) return std::nullopt;
  return call;
}

Strings ptxas_flags_for_nvrtc(const Strings& options) {
  // NVRTC takes an option and its value as one word too.
  const Arguments call(split(join(options, " "), " "));
  const bool stops_at_ptx = !call.has("-arch") || call.has("-dlto");
  Strings flags{"-arch=" + (stops_at_ptx ? "compute" : call.value("-arch"))};
  for (const std::string name : {"-maxrregcount", "-fmad"}) {
    if (call.has(name)) flags.push_back(fmt::format("{}={}", name, call.value(name)));
  }
  for (const char* name : {"-lineinfo", "-ewp"}) {
    if (call.has(name)) flags.emplace_back(name);
  }
  if (call.has("-G") && !call.has("-dopt")) flags.emplace_back("-g");
  if (call.has("-dc") || call.value("-rdc") == "true") flags.emplace_back("-c");
  append(flags, call.forwarded_to(Reader::ptxas).words());
  return flags;
}

fs::path source_of_ptx(const fs::path& ptx) {
  const std::optional<Program> nvcc = nvcc_above();
  if (!nvcc) return {};
  const Strings sources =
      Arguments(with_options_files({nvcc->argv.begin() + 1, nvcc->argv.end()}, nvcc->folder))
          .sources();
  // The PTX of a.cu is tmpxft_..._a.ptx, with any architecture before its ending.
  static const Pattern made(R"(\A(?:tmpxft_\w+-\d+_)?(.*?)(?:\.compute_\w+)?\.ptx\z)");
  const std::string stem = made.capture(ptx.filename().native());
  const std::string* source = first_where(sources, [&](const std::string& word) {
    return sources.size() == 1 || fs::path(word).stem() == stem;
  });
  return source == nullptr ? "" : path_from(nvcc->folder, *source);
}

std::string first_function_in(std::string_view ptx) {
  static const Pattern kernel(R"(^[^/\n]*\.entry\s+([\w$]+))");
  static const Pattern function(R"(^[^/\n]*\.func\s*(?:\([^)]*\))?\s*([\w$]+))");
  const std::string name = kernel.capture(ptx);
  return name.empty() ? function.capture(ptx) : name;
}

Version release_that_made(std::string_view ptx) {
  static const Pattern banner(R"(^// Cuda compilation tools, .* V(\d{1,3}\.\d{1,3}\.\d{1,4})$)");
  const std::string build = banner.capture(ptx.substr(0, KiB));
  return build.empty() ? Version{} : parse_version(build);
}

}  // namespace curepro
