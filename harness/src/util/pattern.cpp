#include "util/pattern.hpp"

#include <re2/re2.h>

#include "util/error.hpp"
#include "util/lists.hpp"

namespace curepro {

Pattern::Pattern(std::string source)
    : source_(std::move(source)), compiled_(std::make_shared<RE2>("(?m)" + source_, RE2::Quiet)) {
  if (!compiled_->ok()) {
    throw Error("not a valid pattern ({}); a literal ( ) [ ] + * or ? needs a backslash",
                replace_all(compiled_->error(), "(?m)", ""));
  }
}

bool Pattern::found_in(std::string_view text) const {
  return RE2::PartialMatch({text.data(), text.size()}, *compiled_);
}

std::optional<std::string_view> Pattern::find(std::string_view text, size_t from) const {
  re2::StringPiece match;
  if (from > text.size() ||
      !compiled_->Match({text.data(), text.size()}, from, text.size(), RE2::UNANCHORED, &match, 1))
    return std::nullopt;
  return std::string_view(match.data(), match.size());
}

std::optional<Strings> Pattern::groups(std::string_view text) const {
  const int count = compiled_->NumberOfCapturingGroups() + 1;
  std::vector<re2::StringPiece> pieces(count);
  if (!compiled_->Match({text.data(), text.size()}, 0, text.size(), RE2::UNANCHORED, pieces.data(),
                        count)) {
    return std::nullopt;
  }
  Strings result;
  for (const auto& piece : pieces) result.emplace_back(piece.begin(), piece.end());
  return result;
}

std::string Pattern::capture(std::string_view text) const {
  const auto found = groups(text);
  return found ? found->at(1) : "";
}

std::string Pattern::replace(std::string text, const std::string& rewrite) const {
  RE2::GlobalReplace(&text, *compiled_, rewrite);
  return text;
}

// RE2::QuoteMeta escapes blanks and quotes too, which makes a saved pattern hard to read.
std::string escape_pattern(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (has(std::string_view(R"(\.+*?()|[]{}^$)"), letter)) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

std::string leading_name(const std::string& source) {
  static const Pattern name(R"(\A(\w{3,})(?:[^\w?*{|]|\z))");
  return name.capture(source);
}

}  // namespace curepro
