#include "shrink/tokens.hpp"

#include <array>

#include "source/directives.hpp"
#include "util/lists.hpp"

namespace curepro {
namespace {

bool is_word_letter(char letter) {
  const auto code = static_cast<unsigned char>(letter);
  return std::isalnum(code) != 0 || letter == '_' || letter == '$' || code >= 0x80;
}

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

// `>>` is two tokens, since it may close two lists.
size_t token_end(std::string_view text, size_t at) {
  static constexpr std::array signs{
      "<<<", "...", "<<=", "::", "->", "==", "!=", "<=", ">=", "&&", "||",
      "++",  "--",  "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<"};
  if (text[at] == '"' || text[at] == '\'') return literal_end(text, at);
  size_t end = at;
  while (end < text.size() && (is_word_letter(text[end]) ||
                               (is_digit(text[at]) && (text[end] == '.' || text[end] == '\''))))
    ++end;
  if (end > at) return end < text.size() && text[end] == '"' ? literal_end(text, end) : end;
  const auto* sign =
      first_where(signs, [&](auto each) { return text.substr(at).starts_with(each); });
  return at + (sign != nullptr ? std::string_view(*sign).size() : 1);
}

void add_line(std::string_view text, Spacing gap, Tokens& tokens) {
  for (size_t at = 0; at < text.size();) {
    if (std::isspace(static_cast<unsigned char>(text[at])) != 0) {
      gap = std::max(gap, Spacing::space);
      ++at;
      continue;
    }
    const size_t end = token_end(text, at);
    tokens.push_back({std::string(text.substr(at, end - at)), std::exchange(gap, Spacing::none)});
    at = end;
  }
}

// Each branch of a conditional starts from the same open brackets, and the last one counts.
void pair_brackets(Tokens& tokens, size_t begin) {
  std::vector<size_t> open;
  std::vector<std::vector<size_t>> open_at_if;
  for (size_t at = begin; at < tokens.size(); ++at) {
    Token& token = tokens[at];
    if (token.directive == "if") {
      open_at_if.push_back(open);
    } else if (token.is_conditional() && !open_at_if.empty()) {
      token.directive == "endif" ? open_at_if.pop_back() : void(open = open_at_if.back());
    } else if (token.is("(") || token.is("[") || token.is("{")) {
      open.push_back(at);
    } else if (!open.empty() &&
               has(std::array{"()", "[]", "{}"}, tokens[open.back()].text + token.text)) {
      token.partner = open.back();
      tokens[open.back()].partner = at;
      open.pop_back();
    }
  }
}

}  // namespace

bool Token::is_word() const {
  return is_word_letter(text[0]) && !is_digit(text[0]) && text.back() != '"';
}

bool Token::is_conditional() const {
  return !directive.empty() && has(std::array{"if", "elif", "else", "endif"}, directive);
}

void add_tokens(std::string_view source, Tokens& tokens) {
  const size_t begin = tokens.size();
  int previous = 0;
  for (const SourceLine& line : source_lines(source)) {
    const Spacing gap = line.number > previous + 1 ? Spacing::empty_line : Spacing::line;
    previous = line.number;
    if (line.directive.empty()) {
      add_line(line.text, gap, tokens);
      continue;
    }
    Tokens rest;
    add_line(line.text, Spacing::space, rest);
    std::string text = "#" + line.directive;
    for (const Token& token : rest) text += (token.before == Spacing::none ? "" : " ") + token.text;
    tokens.push_back({text, gap, line.directive});
  }
  pair_brackets(tokens, begin);
}

Tokens source_tokens(std::string_view source) {
  Tokens tokens;
  add_tokens(source, tokens);
  return tokens;
}

Strings words_in(const Token& token) {
  if (token.directive.empty()) return token.is_word() ? Strings{token.text} : Strings{};
  Tokens inner;
  if (token.directive != "include")
    add_line(std::string_view(token.text).substr(token.directive.size() + 1), Spacing::none, inner);
  Strings words;
  for (const Token& each : inner) {
    if (each.is_word()) words.push_back(each.text);
  }
  return words;
}

std::string print_tokens(const Tokens& tokens) {
  std::string text;
  size_t blocks = 0;
  size_t lists = 0;
  const Token* previous = nullptr;
  for (const Token& token : tokens) {
    if (token.is("}") && blocks > 0) --blocks;
    Spacing gap = token.before;
    if (previous != nullptr && is_word_letter(text.back()) && is_word_letter(token.text[0]))
      gap = std::max(gap, Spacing::space);
    if (previous != nullptr && (previous->is("(") || previous->is("<")) && gap >= Spacing::line)
      gap = Spacing::none;
    if (previous != nullptr && previous->is("{") && token.is("}")) gap = Spacing::none;
    if (previous != nullptr && !(token.directive + previous->directive).empty())
      gap = std::max(gap, Spacing::line);
    if (previous != nullptr && gap == Spacing::space) text += ' ';
    if (previous != nullptr && gap >= Spacing::line) {
      text += gap == Spacing::empty_line && blocks == 0 && previous->is("}") ? "\n\n" : "\n";
      if (token.directive.empty()) text.append(2 * blocks + (lists > 0 ? 4 : 0), ' ');
    }
    text += token.text;
    if (token.is("{")) ++blocks;
    if (token.is("(")) ++lists;
    if (token.is(")") && lists > 0) --lists;
    previous = &token;
  }
  return text.empty() ? text : text + '\n';
}

std::string spelling_of(const Tokens& tokens, size_t begin, size_t end) {
  std::string text;
  for (size_t at = begin; at < end; ++at) text += tokens[at].text + ' ';
  return text;
}

}  // namespace curepro
