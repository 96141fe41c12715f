#include "compiler/windows_line.hpp"

#include <fmt/format.h>

#include "compiler/options.hpp"
#include "util/lists.hpp"
#include "util/pattern.hpp"

namespace curepro {
namespace {

const Pattern& nvcc_exe() {
  static const Pattern pattern(R"((?i)\bnvcc\.exe"?\s(.*))");
  return pattern;
}

/// There, a backslash is special only before a quote.
Strings windows_split(const std::string& line) {
  Strings words(1);
  bool quoted = false;
  for (size_t i = 0; i < line.size(); ++i) {
    if (line.compare(i, 2, "\\\"") == 0) {
      words.back() += line[++i];
    } else if (line[i] == '"') {
      quoted = !quoted;
    } else if (!quoted && std::isspace(static_cast<unsigned char>(line[i])) != 0) {
      words.emplace_back();
    } else {
      words.back() += line[i];
    }
  }
  std::erase(words, "");
  return words;
}

std::string with_slashes(const std::string& path) { return replace_all(path, "\\", "/"); }

/// The start of the source's path that `folder` stands for: D:/src/ if folder/a/k.cu is there.
std::string root_of(const std::string& source, const fs::path& folder) {
  for (size_t slash = source.find('/'); slash != std::string::npos;
       slash = source.find('/', slash + 1)) {
    if (is_file(folder / source.substr(slash + 1))) return source.substr(0, slash + 1);
  }
  return source.substr(0, source.rfind('/') + 1);
}

}  // namespace

bool is_windows_line(const std::string& line) { return nvcc_exe().found_in(line); }

Strings linux_words_for(const std::string& line, const fs::path& folder, Strings& notes) {
  static const Strings of_studio{"-ccbin", "-Xcompiler",  "-Xlinker",      "-keep-dir",
                                 "-m",     "-cl-version", "-use-local-env"};
  static const Pattern of_windows(
      R"(\A_?(?:WIN(?:32|64|DOWS|DLL)\w*|MBCS|UNICODE|USRDLL|CONSOLE)(?:=.*)?\z)");
  static const Pattern on_a_drive(R"(\A[A-Za-z]:/)");
  const Arguments given(windows_split(nvcc_exe().capture(line)));
  const Strings sources = given.sources();
  const std::string root = sources.empty() ? "" : root_of(with_slashes(sources[0]), folder);
  const auto moved = [&](const std::string& written) {
    const std::string path = with_slashes(written);
    const bool is_below = on_a_drive.found_in(root) && lower(path + "/").starts_with(lower(root));
    return is_below ? "./" + path.substr(std::min(root.size(), path.size())) : path;
  };
  Strings words{"nvcc"};
  Strings left_out;
  for (const Argument& argument : given) {
    const bool is_searched = argument.names_headers() || argument.is("-L");
    if ((argument.row != nullptr && has(of_studio, argument.row->name)) ||
        (argument.is("-D") && of_windows.found_in(argument.text))) {
      left_out.push_back(trim(join(argument.words, " ")));
    } else if (is_searched && on_a_drive.found_in(moved(argument.text))) {
      left_out.push_back(with_slashes(join(argument.words, " ")));
    } else if (is_searched || argument.is("-o") || argument.is("-optf")) {
      append(words, {std::string(argument.row->name), moved(argument.text)});
    } else {
      append(words, argument.is_operand() ? Strings{moved(argument.words[0])} : argument.words);
    }
  }
  notes.push_back(fmt::format("a line from Windows is built with this machine's host compiler{}{}",
                              left_out.empty() ? "" : ", and without: ", join(left_out, "; ")));
  return words;
}

}  // namespace curepro
