#include "source/directives.hpp"

#include <fmt/format.h>

#include "util/lists.hpp"
#include "util/pattern.hpp"

namespace curepro {
namespace {

size_t after(std::string_view text, std::string_view mark, size_t from) {
  const size_t found = text.find(mark, from);
  return found == std::string::npos ? text.size() : found + mark.size();
}

SourceLine classified(int number, const std::string& text) {
  if (!text.starts_with('#')) return {number, "", text};
  const std::string rest = trim(text.substr(1));
  const size_t end = std::min(rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz"), rest.size());
  SourceLine line{number, rest.substr(0, end), trim(rest.substr(end))};
  if (has(std::array{"ifdef", "ifndef", "elifdef", "elifndef"}, line.directive)) {
    line.text =
        fmt::format("{}defined({})", line.directive.ends_with("ndef") ? "!" : "", line.text);
    line.directive = line.directive.starts_with("if") ? "if" : "elif";
  }
  return line;
}

/// The end of the comment, quoted argument or bracket argument at `at`; `at` if none starts there.
size_t cmake_span_end(std::string_view source, size_t at) {
  const size_t bracket = at + (source[at] == '#' ? 1 : 0);
  const size_t equals = std::min(
      source.substr(std::min(bracket + 1, source.size()), 32).find_first_not_of('='), size_t{32});
  if (source.substr(std::min(bracket, source.size()))
          .starts_with("[" + std::string(equals, '=') + "["))
    return after(source, "]" + std::string(equals, '=') + "]", bracket);
  if (source[at] == '#') return std::min(source.find('\n', at), source.size());
  if (source[at] != '"') return at;
  size_t end = at + 1;
  while (end < source.size() && source[end] != '"') end += source[end] == '\\' ? 2 : 1;
  return std::min(end + 1, source.size());
}

Strings cmake_arguments(std::string_view text) {
  Strings words(1);
  for (size_t at = 0; at < text.size(); ++at) {
    if (const size_t end = cmake_span_end(text, at); end > at + 1 && text[at] == '"') {
      words.back() += end == at + 2 ? "\"\"" : text.substr(at + 1, end - at - 2);
      at = end - 1;
    } else if (text[at] == '(' || text[at] == ')') {
      append(words, {std::string(1, text[at]), ""});
    } else {
      std::isspace(static_cast<unsigned char>(text[at])) != 0 ? void(words.emplace_back())
                                                              : words.back().push_back(text[at]);
    }
  }
  std::erase(words, "");
  return words;
}

/// On one scale, for VERSION_LESS and its like. Empty if the word is no version.
std::string cmake_version(const std::string& word, bool of_nvcc) {
  static const Pattern variable(
      R"(\A(?:\$\{)?(CMAKE_CUDA_COMPILER(?:_TOOLKIT)?|CUDAToolkit|CUDA|(?i:Kokkos)_CXX_COMPILER)_VERSION(|_STRING|_MAJOR|_MINOR)\}?\z)");
  static const Pattern literal(R"(\A(\d{1,6})(?:\.(\d{1,3})(?:\.(\d{1,3}))?)?\z)");
  if (const auto parts = literal.groups(word)) {
    const auto number = [&](size_t i) { return (*parts)[i].empty() ? 0 : std::stoi((*parts)[i]); };
    return std::to_string(number(1) * 1'000'000LL + number(2) * 1000LL + number(3));
  }
  const auto parts = variable.groups(word);
  if (!parts || ((*parts)[1].ends_with("CXX_COMPILER") && !of_nvcc)) return "";
  if ((*parts)[2].starts_with("_M"))
    return fmt::format("${} * 1000000", lower((*parts)[2].substr(1)));
  return (*parts)[1] == "CUDA" ? "$major * 1000000 + $minor * 1000"
                               : "$major * 1000000 + $minor * 1000 + $build";
}

std::string cmake_comparison(const std::string& left, const std::string& name,
                             const std::string& right, bool of_nvcc) {
  static const std::map<std::string, std::string> signs{{"LESS", "<"},
                                                        {"GREATER", ">"},
                                                        {"EQUAL", "=="},
                                                        {"LESS_EQUAL", "<="},
                                                        {"GREATER_EQUAL", ">="}};
  if (name == "STREQUAL" && contains(left, "COMPILER_ID") && right == "NVIDIA") return "1";
  const std::string first = cmake_version(left, of_nvcc);
  const std::string second = cmake_version(right, of_nvcc);
  if (!contains(first + second, "$")) return "unknown";
  const auto sign = signs.find(replace_all(name, "VERSION_", ""));
  // LESS reads 12.8.93 as the real number 12.8.
  const bool reads_less = !name.starts_with("VERSION_") && contains(first + second, "$build");
  if (first.empty() || second.empty() || sign == signs.end()) return "$other";
  const std::string test = fmt::format("({} {} {})", first, sign->second, second);
  return reads_less ? replace_all(test, " + $build", "") : test;
}

}  // namespace

size_t literal_end(std::string_view source, size_t at) {
  if (at > 0 && source[at] == '"' && source[at - 1] == 'R') {
    const size_t open = source.substr(at, 18).find('(');
    if (open != std::string::npos)
      return after(source, fmt::format("){}\"", source.substr(at + 1, open - 1)), at);
  }
  size_t end = at + 1;
  while (end < source.size() && source[end] != source[at] && source[end] != '\n')
    end += source[end] == '\\' ? 2 : 1;
  return std::min(end < source.size() && source[end] == source[at] ? end + 1 : end, source.size());
}

std::vector<SourceLine> source_lines(std::string_view source) {
  if (source.starts_with("\xef\xbb\xbf")) source.remove_prefix(3);
  std::vector<SourceLine> lines;
  std::string text;
  int number = 1;
  int first = 1;
  for (size_t at = 0, end = 0; at <= source.size(); at = end) {
    const std::string_view rest = source.substr(at);
    end = at + 1;
    if (text.empty()) first = number;
    if (rest.empty() || rest[0] == '\n') {
      if (!text.empty()) lines.push_back(classified(first, trim(text)));
      text.clear();
    } else if (rest.starts_with("\\\n") || rest.starts_with("\\\r\n")) {
      end = after(source, "\n", at);
    } else if (rest.starts_with("//") || rest.starts_with("/*")) {
      end = rest[1] == '*' ? after(source, "*/", at + 2)
                           : std::min(source.find('\n', at), source.size());
      if (!text.empty()) text += ' ';
    } else if (rest[0] == '"' ||
               (rest[0] == '\'' &&
                (at == 0 || std::isxdigit(static_cast<unsigned char>(source[at - 1])) == 0))) {
      end = literal_end(source, at);
      text += source.substr(at, end - at);
    } else if (!text.empty() || std::isspace(static_cast<unsigned char>(rest[0])) == 0) {
      text += rest[0];
    }
    number += static_cast<int>(std::ranges::count(source.substr(at, end - at), '\n'));
  }
  return lines;
}

std::vector<SourceLine> cmake_branches(std::string_view source) {
  static const std::map<std::string, std::string> branches{
      {"if", "if"}, {"elseif", "elif"}, {"else", "else"}, {"endif", "endif"}};
  std::vector<SourceLine> lines;
  SourceLine command;
  int number = 1;
  int open = 0;
  for (size_t at = 0, end = 0; at < source.size(); at = end) {
    end = std::max(cmake_span_end(source, at), at + 1);
    const char letter = source[at];
    if (letter == ')' && open > 0 && --open == 0) {
      if (const auto branch = branches.find(lower(command.directive)); branch != branches.end())
        lines.push_back(
            {command.number, branch->second, join(split(command.text, " \t\r\n"), " ")});
      command = {};
    } else if (open > 0 && letter != '#') {
      command.text += source.substr(at, end - at);
    } else if (std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_') {
      command.directive += letter;
      command.number = number;
    } else if (letter == '\n') {
      command = {};
    }
    if (letter == '(') ++open;
    number += static_cast<int>(std::ranges::count(source.substr(at, end - at), '\n'));
  }
  return lines;
}

// CMake takes AND and OR from left to right, so each gets all that is before it as one operand.
std::string cmake_condition(std::string_view text, bool of_nvcc) {
  static const Pattern binary(
      R"(\A(?:(?:VERSION_|STR|PATH_)?(?:LESS|GREATER|EQUAL|LESS_EQUAL|GREATER_EQUAL)|MATCHES|IN_LIST|IS_NEWER_THAN)\z)");
  static const Pattern unary(R"(\A(?:DEFINED|EXISTS|COMMAND|POLICY|TARGET|TEST|IS_[A-Z]+)\z)");
  static const Pattern says_cuda(
      R"((?i)\A(?:\w*(?:ENABLE|USE|WITH|HAVE|HAS)_CUDA|CUDA(?:Toolkit)?_FOUND|CMAKE_CUDA_COMPILER)\z)");
  const Strings words = cmake_arguments(text);
  Strings levels(1);
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (word == "(") {
      levels.emplace_back();
    } else if (word == ")" && levels.size() > 1) {
      levels[levels.size() - 2] += "(" + levels.back() + ")";
      levels.pop_back();
    } else if (word == "AND" || word == "OR") {
      levels.back() = fmt::format("({}) {} ", levels.back(), word == "AND" ? "&&" : "||");
    } else if (word == "NOT") {
      levels.back() += "!";
    } else if (i + 2 < words.size() && binary.found_in(words[i + 1])) {
      // Kokkos's version is that of the compiler that was named last.
      if (contains(word, "COMPILER_ID")) of_nvcc = words[i + 2] == "NVIDIA";
      levels.back() += cmake_comparison(word, words[i + 1], words[i + 2], of_nvcc) + " ";
      i += 2;
    } else {
      if (unary.found_in(word) && i + 1 < words.size()) ++i;
      levels.back() +=
          says_cuda.found_in(words[i]) || contains(cmake_version(words[i], of_nvcc), "$")
              ? "1 "
              : "unknown ";
    }
  }
  return join(levels, "(");
}

}  // namespace curepro
