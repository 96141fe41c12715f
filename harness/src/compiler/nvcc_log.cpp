#include "compiler/nvcc_log.hpp"

#include <csignal>

#include "compiler/options.hpp"
#include "model/step.hpp"
#include "util/lists.hpp"
#include "util/os/signals.hpp"
#include "util/shell.hpp"

namespace curepro {
namespace {

/// From a command's first word, which may be `"$CICC_PATH/cicc"` or `".curepro/host"/g++`.
Tool tool_named(std::string_view word) {
  const std::string name = fs::path(replace_all(std::string(word), "\"", "")).filename();
  for (const Tool tool : {Tool::cudafe, Tool::cicc, Tool::ptxas, Tool::nvlink, Tool::fatbinary}) {
    if (name == name_of(tool)) return tool;
  }
  return name == "rm" || name == "--" ? Tool::nvcc : Tool::host;
}

// Parallel commands are all announced before any fails, so the last one need not be the culprit.
bool runs_in_parallel(const Strings& argv) { return Arguments(argv).has("-t"); }

/// The host compiler's driver survives the crash of its parts, and exits 1.
std::optional<int> host_crash(const std::string& output) {
  static const Pattern described(
      R"((?:internal compiler error|fatal error|unable to execute command): )"
      R"((Segmentation fault|Aborted|Bus error|Illegal instruction|Floating point exception|Killed|Terminated|File size limit exceeded)\b)");
  static const Pattern numbered(R"(^collect2: .*terminated with signal (\d+))");
  return parse_signal(described.found_in(output) ? described.capture(output)
                                                 : numbered.capture(output));
}

}  // namespace

bool NvccLog::take(std::string_view line) {
  if (line.starts_with("#$ ")) {
    const std::string_view word = line.substr(3, line.find(' ', 3) - 3);
    if (word.starts_with("_HERE_=")) nvcc_folder_ = line.substr(line.find('=') + 1);
    if (contains(word, "=")) return true;
    last_tool_ = tool_named(word);
    if (contains(word, host_link)) {
      ++host_passes_;
      take_include_folders(line);
    }
    return true;
  }
  if (line.starts_with("# --error 0x")) {
    if (failed_tool_ == Tool::unknown) failed_tool_ = last_tool_;
    return true;
  }
  if (!is_linked_file_ || last_tool_ != Tool::host || !is_linked_file_(line)) return false;
  linked_files_.emplace_back(line);
  return true;
}

void NvccLog::take_host_call(const Strings& argv) {
  last_tool_ = Tool::host;
  take_include_folders(shell_join(argv));
}

void NvccLog::take_include_folders(std::string_view command) {
  Strings words;
  try {
    words = shell_split(command);
  } catch (const Error&) {
    return;  // the shell refuses it too, and a build that reads nothing is not cached
  }
  for (const Argument& option : Arguments(words, Reader::host).with_forwarded()) {
    if (option.means(Meaning::header_folder)) add_once(include_folders_, option.text);
  }
}

void NvccLog::explain(StepResult& result) const {
  if (result.ok()) return;
  static const Pattern named_by_nvcc(R"(^nvcc error *: '(.+)' died due to signal (\d{1,2}))");
  const bool certain = !runs_in_parallel(result.argv);
  if (certain) result.tool = failed_tool_ == Tool::unknown ? last_tool_ : failed_tool_;
  if (result.signal || last_tool_ == Tool::unknown) result.tool = Tool::nvcc;
  if (!result.exit) return;
  constexpr int shell_offset = 128;
  if (const auto death = named_by_nvcc.groups(result.output)) {
    result.tool = tool_named((*death)[1]);
    result.signal = std::stoi((*death)[2]);
  } else if (*result.exit > shell_offset && *result.exit <= shell_offset + SIGSYS) {
    result.signal = *result.exit - shell_offset;  // dash reports it, and names no tool
  } else if (result.tool == Tool::host || !certain) {
    result.signal = host_crash(result.output);
    if (result.signal) result.tool = Tool::host;
  }
  if (result.signal) result.exit.reset();
}

}  // namespace curepro
