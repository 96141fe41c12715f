#include "util/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "util/json.hpp"
#include "util/pattern.hpp"

namespace curepro {
namespace {

bool starts_code_point(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

}  // namespace

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return std::string(text.substr(first, text.find_last_not_of(blanks) - first + 1));
}

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& letter : result)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return result;
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
  if (from.empty() || !contains(text, from)) return text;
  std::string replaced;
  size_t done = 0;
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, done)) {
    replaced.append(text, done, at - done).append(to);
    done = at + from.size();
  }
  replaced.append(text, done);
  return replaced;
}

Strings split(std::string_view text, std::string_view separators) {
  Strings pieces;
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find_first_of(separators, start), text.size());
    if (end > start) pieces.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return pieces;
}

Strings lines_of(std::string_view text) {
  Strings lines;
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find('\n', start), text.size());
    lines.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return lines;
}

std::string join(const Strings& parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

std::string indent(std::string_view text, std::string_view prefix) {
  std::string result;
  for (const std::string& line : lines_of(text)) {
    result += line.empty() ? "\n" : fmt::format("{}{}\n", prefix, line);
  }
  return result;
}

std::string last_lines(std::string_view text, size_t count) {
  Strings lines = lines_of(trim(text));
  if (lines.size() > count) lines.erase(lines.begin(), lines.end() - static_cast<long>(count));
  return join(lines, "\n");
}

size_t edit_distance(std::string_view left, std::string_view right) {
  std::vector<size_t> row(right.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : left) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t replaced = diagonal + (letter == right[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

std::string nearest(std::string_view word, const Strings& candidates) {
  const std::string start = lower(word.substr(0, 100));
  const auto best = std::min_element(candidates.begin(), candidates.end(), [&](auto& a, auto& b) {
    return edit_distance(start, lower(a)) < edit_distance(start, lower(b));
  });
  return best == candidates.end() ? "" : *best;
}

std::string printable(std::string_view text) {
  if (std::all_of(text.begin(), text.end(),
                  [](char c) { return (c >= ' ' && c <= '~') || c == '\n'; })) {
    return std::string(text);
  }
  static const Pattern colour(R"(\x1b\[[0-9;]*[mK]|\r$)");
  static const Pattern control(R"([\x00-\x08\x0b-\x1f\x7f-\x{9f}\x{fffe}\x{ffff}])");
  const std::string valid = Json::parse(to_text(Json(text)));
  return control.replace(colour.replace(valid, ""), "\uFFFD");
}

std::string with_plain_spacing(std::string text) {
  return replace_all(replace_all(replace_all(std::move(text), "\r\n", "\n"), "\r", "\n"), "\u00a0",
                     " ");
}

size_t text_width(std::string_view text) {
  return static_cast<size_t>(std::count_if(text.begin(), text.end(), starts_code_point));
}

std::string shorten(std::string_view text, size_t width) {
  if (text_width(text) <= width) return std::string(text);
  size_t end = 0;
  for (size_t seen = 0; end < text.size(); ++end) {
    if (starts_code_point(text[end]) && ++seen + 3 > width) break;
  }
  return std::string(text.substr(0, end)) + "...";
}

std::string plural(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string unused_name(const std::string& plain,
                        const std::function<bool(const std::string&)>& is_taken) {
  std::string name = plain;
  for (int suffix = 2; is_taken(name); ++suffix) name = fmt::format("{}-{}", plain, suffix);
  return name;
}

}  // namespace curepro
