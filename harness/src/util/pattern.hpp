#pragma once

#include <memory>
#include <optional>

#include "util/text.hpp"

namespace re2 {
class RE2;
}

namespace curepro {

/// An RE2 expression, searched anywhere in a text; ^ and $ match at lines. Cheap to copy.
class Pattern {
 public:
  /// Throws Error if `source` is not valid.
  explicit Pattern(std::string source);

  const std::string& source() const { return source_; }
  bool found_in(std::string_view text) const;
  /// The first match that starts at `from` or later, as a part of `text`.
  std::optional<std::string_view> find(std::string_view text, size_t from = 0) const;
  /// The first match and then its groups.
  std::optional<Strings> groups(std::string_view text) const;
  /// The first group of the first match; empty if there is no match.
  std::string capture(std::string_view text) const;
  std::string replace(std::string text, const std::string& rewrite) const;

 private:
  std::string source_;
  std::shared_ptr<const re2::RE2> compiled_;
};

/// A pattern's source that matches exactly `text`.
std::string escape_pattern(std::string_view text);

/// The name that every match of a pattern's source starts with; empty if there is none.
std::string leading_name(const std::string& source);

}  // namespace curepro
