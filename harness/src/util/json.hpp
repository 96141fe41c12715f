#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "util/files.hpp"

namespace curepro {

using Json = nlohmann::json;

/// Never throws on invalid UTF-8: such bytes become U+FFFD.
std::string to_text(const Json& value, int indentation = -1);
/// Throws Error on bad syntax or on nesting deeper than 32.
Json parse_json(std::string_view text);
/// Throws Error unless `document` is an object whose `format` is one that this release reads.
void require_format(const Json& document, int newest, std::string_view what);
/// A file that only saves time: null if it is missing or unreadable.
Json read_cached_json(const fs::path& file);
/// Its counterpart; a failure to write is no error.
void write_cached_json(const fs::path& file, const Json& value);

inline Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

}  // namespace curepro

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& out, const std::optional<T>& value) {
    out = value ? json(*value) : json();
  }
  static void from_json(const json& in, std::optional<T>& value) {
    value = in.is_null() ? std::nullopt : std::optional<T>(in.get<T>());
  }
};
