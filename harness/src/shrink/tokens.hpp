#pragma once

#include "source/branches.hpp"

namespace curepro {

enum class Spacing { none, space, line, empty_line };

/// A word, literal or sign of C++ or PTX. A directive is one token.
struct Token {
  std::string text;
  Spacing before = Spacing::none;
  std::string directive;     ///< "if", "define"; empty for ordinary code
  size_t partner = nowhere;  ///< of a bracket, where that is in the same list

  bool is(std::string_view spelling) const { return text == spelling; }
  bool is_word() const { return is_name(text); }
  /// #if, #elif, #else or #endif.
  bool is_conditional() const { return is_conditional_directive(directive); }
  /// A bracket that has its partner.
  bool opens() const { return partner != nowhere && (is("(") || is("[") || is("{")); }
};
using Tokens = std::vector<Token>;

/// Adds the tokens of a source, without its comments.
void add_tokens(std::string_view source, Tokens& tokens);
/// The same for one line, whose brackets get no partners.
void add_tokens(const SourceLine& line, Spacing gap, Tokens& tokens);
Tokens source_tokens(std::string_view source);

/// The names in a token: itself, or those in a directive.
Strings words_in(const Token& token);

/// With its line breaks, and indented anew.
std::string print_tokens(const Tokens& tokens);

/// Spaced alike wherever they stand.
std::string spelling_of(const Tokens& tokens, size_t begin, size_t end);

}  // namespace curepro
