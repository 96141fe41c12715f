#include "compiler/printed_text.hpp"

#include "util/lists.hpp"
#include "util/pattern.hpp"

namespace curepro {
namespace {

std::string undecorated(std::string_view printed) {
  static const Pattern escape(R"(\x1b(?:\[[0-9;?]*[A-Za-z]|\][^\x07\x1b]*(?:\x07|\x1b\\)|\(B))");
  static const Pattern prefix(
      R"(\A(?:\x{feff})"
      R"(|(?:[^\t]*\t[^\t]*\t\x{feff}?)?\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[\d.,]*Z?\]?(?: \d\d[OE][ +]| )?)"
      R"(|\[?\d\d:\d\d:\d\d(?:\.\d+)?\]? |##\[\w+\])"  // CI jobs
      R"(|(?:#\d+ )?\d+\.\d{1,3}(?: |\z))"             // Docker
      R"(| *\d+>|\[(?:build|cmake)\] )+)");            // Visual Studio, and VS Code
  static const Pattern studio_severity(R"(\b(error|warning) : )");
  static const Pattern studio_project(R"( \[[^\]]+\.vcxproj\]\z)");
  std::string line(printed);
  if (!all_of(line, [](char letter) { return letter >= ' ' && letter <= '~'; }))
    line = with_plain_quotes(with_plain_spacing(printable(escape.replace(std::move(line), ""))));
  line.erase(0, prefix.find(line).value_or("").size());
  line.erase(line.find_last_not_of(" \t") + 1);
  if (!contains(line, ".vcxproj]") && !contains(line, "): error : ")) return line;
  return studio_project.replace(studio_severity.replace(std::move(line), "\\1: "), "");
}

/// Says of each line in turn whether CMake broke it off the one before.
class WrapFinder {
 public:
  bool continues(std::string_view line) {
    const size_t indent = indent_of(line);
    const bool is_blank = indent == line.size();
    if (!is_blank && indent < margin_) margin_ = 0;
    const bool in_message = margin_ > 0;
    const bool is_text = !is_blank && indent == (in_message ? margin_ : cmake_indent);
    const bool joins =
        is_text && last_width_ > 0 && !starts_anew(line) && (in_message || was_too_long(line));
    // People paste a compiler's error without the line that opens CMake's message.
    const bool may_go_on = is_text && (in_message || joins || contains(line, ": error"));
    last_width_ = may_go_on ? line.size() : 0;
    if (opens_cmake_message(line)) {
      margin_ = indent + cmake_indent;
      last_width_ = 0;
    }
    return joins;
  }

 private:
  static constexpr size_t cmake_indent = 2;
  static constexpr size_t cmake_width = 77;

  static bool starts_anew(std::string_view line) {
    static const Pattern start(R"([\d)]: (?:fatal )?(?:error|warning)\b|\A +\d+ errors? detected)");
    return start.found_in(line);
  }

  bool was_too_long(std::string_view line) const {
    const size_t word = std::min(line.find(' ', cmake_indent), line.size()) - cmake_indent;
    return last_width_ <= cmake_width && last_width_ + 1 + word >= cmake_width;
  }

  size_t margin_ = 0;      ///< of the paragraphs, while a message of CMake is open
  size_t last_width_ = 0;  ///< of the line before, if a paragraph may go on after it
};

}  // namespace

std::string plain_text(std::string_view printed) {
  std::string text;
  text.reserve(printed.size() + 1);
  WrapFinder wraps;
  while (!printed.empty()) {
    const auto is_end = [](char letter) { return letter == '\n' || letter == '\r'; };
    size_t end = std::ranges::find_if(printed, is_end) - printed.begin();
    const std::string line = undecorated(printed.substr(0, end));
    if (wraps.continues(line)) {
      text.back() = ' ';
      text.append(line, indent_of(line));
    } else {
      text += line;
    }
    text += '\n';
    // A terminal between two programs doubles the carriage return.
    if (printed.substr(end).starts_with("\r\r\n")) ++end;
    if (printed.substr(end).starts_with("\r\n")) ++end;
    printed.remove_prefix(std::min(end + 1, printed.size()));
  }
  return text;
}

std::string with_plain_quotes(std::string text) {
  return replace_all(replace_all(std::move(text), "‘", "'"), "’", "'");
}

std::string_view line_at(std::string_view text, size_t at) {
  if (at >= text.size()) return text.substr(text.size());
  const size_t start = at == 0 ? 0 : text.rfind('\n', at - 1) + 1;
  return text.substr(start, text.find('\n', at) - start);
}

size_t indent_of(std::string_view line) {
  return std::min(line.find_first_not_of(" \t"), line.size());
}

bool opens_cmake_message(std::string_view line) {
  static const Pattern opening(R"(\A\s*CMake (?:Deprecation )?(?:Error|Warning)\b.*:\z)");
  return line.ends_with(':') && opening.found_in(line);
}

}  // namespace curepro
