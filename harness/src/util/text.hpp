#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace curepro {

using Strings = std::vector<std::string>;

bool contains(std::string_view text, std::string_view part);
std::string trim(std::string_view text);
std::string lower(std::string_view text);
std::string replace_all(std::string text, std::string_view from, std::string_view to);
/// The non-empty pieces between any of the `separators`.
Strings split(std::string_view text, std::string_view separators);
/// Every line, empty ones too, without its end.
Strings lines_of(std::string_view text);
std::string join(const Strings& parts, std::string_view separator);
std::string indent(std::string_view text, std::string_view prefix);
std::string last_lines(std::string_view text, size_t count);
size_t edit_distance(std::string_view left, std::string_view right);
/// The candidate with the smallest edit distance from `word`; empty if there is none.
std::string nearest(std::string_view word, const Strings& candidates);
/// Valid UTF-8 with no control characters but newline and tab: safe on a terminal and in XML.
std::string printable(std::string_view text);
/// Every kind of line end becomes LF, and the no-break spaces of a web page become spaces.
std::string with_plain_spacing(std::string text);
/// Counts code points, which is the width of all but East Asian text.
size_t text_width(std::string_view text);
std::string shorten(std::string_view text, size_t width);
std::string plural(size_t count, std::string_view noun);

/// `plain`, or else the first of plain-2, plain-3... that is not taken.
std::string unused_name(const std::string& plain,
                        const std::function<bool(const std::string&)>& is_taken);

}  // namespace curepro
