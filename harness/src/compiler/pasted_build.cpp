#include "compiler/pasted_build.hpp"

#include "compiler/call_joiner.hpp"
#include "compiler/flags.hpp"
#include "compiler/pasted_call.hpp"
#include "compiler/windows_line.hpp"
#include "util/shell.hpp"

namespace curepro {
namespace {

constexpr size_t most_pasted_lines = 2000;

Strings operands_of(const ToolCall& call) {
  Strings files;
  for (const std::string& word : call.arguments) {
    if (!word.starts_with('-')) files.push_back(path_from(call.folder, word));
  }
  return files;
}

class LineReader {
 public:
  explicit LineReader(fs::path folder) : folder_(std::move(folder)) {}

  void read_line(const std::string& printed) {
    static const Pattern prompt(R"(\A\s*(?:\d+>\s*|\[[ \d/%]+\]\s*|[$+]+ )?)");
    static const Pattern chatter(
        R"(\A(?:#|(?:Building|Linking) (?:CUDA|CXX|C) |Built target |SUBCOMMAND: |FAILED: |(?:g?make(?:\[\d+\])?|ninja): |\z))");
    const std::string line = trim(prompt.replace(printed, ""));
    if (chatter.found_in(line)) return;
    if (is_windows_line(line)) return read_words(linux_words_for(line, folder_, notes_));
    Strings words;
    try {
      words = shell_split(line);
    } catch (const Error&) {
      if (contains(line, "nvcc ")) throw;
      return leave_out(line);
    }
    read_words(words);
  }

  void read_words(const Strings& words) {
    Strings line = standing_;
    append(line, words);
    const std::vector<ToolCall> calls = tool_calls_in(line, folder_);
    // A line that only changes the folder or exports a variable holds for those after it.
    if (calls.empty()) (standing_ = line).emplace_back(";");
    for (const ToolCall& call : calls) {
      if (auto command = as_nvcc_call(call, wrappers_)) {
        joiner_.add(*std::move(command), call.folder);
      } else if (!take_file_command(call)) {
        leave_out(call.program + " " + shell_join(call.arguments));
      }
    }
  }

  bool is_empty() const { return joiner_.is_empty(); }

  NvccCommand command() && {
    NvccCommand joined = std::move(joiner_).join();
    for (const std::string& note : notes_) add_once(joined.notes, note);
    return joined;
  }

 private:
  void leave_out(const std::string& line) {
    notes_.push_back("left out: " + shorten(trim(line), 160));
  }

  bool take_file_command(const ToolCall& call) {
    static const Pattern archiver(R"(\A(?:[\w.]+-)*ar(?:-\d+)?\z)");
    const std::string name = call.name();
    Strings files = operands_of(call);
    if (archiver.found_in(name) && files.size() > 1) {
      if (!call.arguments[0].starts_with('-')) files.erase(files.begin());
      joiner_.add({.link_flags = {files.begin() + 1, files.end()},
                   .emit = Emit::static_library,
                   .inputs = {files.begin() + 1, files.end()},
                   .output = files[0]},
                  call.folder);
    } else if ((name == "mv" || name == "cp") && files.size() == 2) {
      return joiner_.copy(files[0], files[1]);
    } else if (has(Strings{"cmp", "diff", "md5sum", "sha1sum", "sha256sum"}, name) &&
               files.size() == 2) {
      joiner_.compare(files[0], files[1]);
    } else {
      const bool only_tidies = name == "cmake" && call.arguments.size() > 1 &&
                               call.arguments[0] == "-E" &&
                               has(Strings{"rm", "remove", "make_directory"}, call.arguments[1]);
      return only_tidies || name.ends_with("ranlib") ||
             has(Strings{"rm", "mkdir", "echo", "set"}, name);
    }
    return true;
  }

  fs::path folder_;
  Strings standing_;
  Strings notes_;
  Wrappers wrappers_;
  CallJoiner joiner_;
};

}  // namespace

NvccCommand parse_build_lines(const std::string& text, const fs::path& folder) {
  static const Pattern continued(R"(\\[ \t]*\n|\x{feff})");
  if (has(text, '\0')) throw Error("the lines are UTF-16 or binary; save them as UTF-8");
  const Strings lines = lines_of(continued.replace(printable(with_plain_spacing(text)), " "));
  if (lines.size() > most_pasted_lines)
    throw Error(
        "there are {} lines, and one build may have {}; for a whole project, use `curepro upgrade`",
        lines.size(), most_pasted_lines);
  LineReader reader(folder);
  for (const std::string& line : lines) reader.read_line(line);
  if (reader.is_empty()) throw Error("no line calls nvcc, nvcc_wrapper or ptxas");
  return std::move(reader).command();
}

NvccCommand parse_nvcc_command(const Strings& words, const fs::path& folder) {
  const auto is_argument = [](const std::string& word) {
    const std::string first = word.substr(0, word.find(' '));
    return first.starts_with('-') || first.starts_with('@') || is_source_name(first) ||
           is_binary_name(first);
  };
  const bool is_text =
      words.size() == 1 &&
      (contains(words[0], " -") || (contains(words[0], " ") && !is_file(folder / words[0])));
  if (words.empty() || is_argument(words[0]) || (is_source_name(words[0]) && !is_text))
    return parse_nvcc_arguments(is_text && contains(words[0], " -") ? shell_split(words[0]) : words,
                                folder);
  if (is_text) return parse_build_lines(words[0], folder);
  if (is_windows_line(join(words, " "))) {
    std::string line;
    for (const std::string& word : words) line += '"' + replace_all(word, "\"", "\\\"") + "\" ";
    return parse_build_lines(line, folder);
  }
  LineReader reader(folder);
  reader.read_words(words);
  if (reader.is_empty())
    throw Error("{} is neither a flag nor a source that nvcc knows, nor a call of nvcc", words[0]);
  return std::move(reader).command();
}

}  // namespace curepro
