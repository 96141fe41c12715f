#include "results/torn_line.hpp"

#include "util/error.hpp"

namespace curepro {
namespace {

/// The text of the object that opens `text`; empty if it does not close.
std::string_view leading_object(std::string_view text) {
  // No record is nested as deeply, and the limit keeps a search from every brace linear.
  constexpr int deepest = 16;
  int depth = 0;
  bool in_string = false;
  for (size_t at = 0; at < text.size() && depth <= deepest; ++at) {
    const char letter = text[at];
    if (letter == '"') in_string = !in_string;
    if (letter == '\\') ++at;
    if (in_string) continue;
    if (letter == '{') ++depth;
    if (letter == '}' && --depth == 0) return text.substr(0, at + 1);
  }
  return {};
}

std::optional<Json> as_record(std::string_view object) {
  try {
    Json row = parse_json(object);
    if (row.contains("format") && row["format"].is_number_integer()) return row;
  } catch (const Error&) {
    // The brackets of a torn record and of the next one can close by chance.
  }
  return std::nullopt;
}

}  // namespace

Salvage salvage_records(std::string_view line) {
  Salvage salvage;
  size_t used = 0;
  const auto has_text_before = [&](size_t end) {
    return line.find_first_not_of(" \t\r", used) < end;
  };
  for (size_t at = line.find("{\""); at < line.size(); at = line.find("{\"", at)) {
    const std::string_view object = leading_object(line.substr(at));
    std::optional<Json> row = object.empty() ? std::nullopt : as_record(object);
    if (!row) {
      ++at;
      continue;
    }
    salvage.lost_any = salvage.lost_any || has_text_before(at);
    salvage.whole.push_back(std::move(*row));
    used = at += object.size();
  }
  salvage.ends_torn = has_text_before(line.size());
  salvage.lost_any = salvage.lost_any || salvage.ends_torn;
  return salvage;
}

}  // namespace curepro
