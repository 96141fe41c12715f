#include "shrink/tokens.hpp"

#include <array>

#include "util/lists.hpp"

namespace curepro {
namespace {

void add_line(std::string_view text, Spacing gap, Tokens& tokens) {
  const char* end = text.data();
  for (const std::string_view token : token_views(text)) {
    if (token.data() > end) gap = std::max(gap, Spacing::space);
    tokens.push_back({std::string(token), std::exchange(gap, Spacing::none)});
    end = token.data() + token.size();
  }
}

// Each branch of a conditional starts from the same open brackets, and the last one counts.
void pair_brackets(Tokens& tokens, size_t begin) {
  const Branches branches{std::span(tokens).subspan(begin)};
  std::vector<size_t> open;
  std::vector<std::vector<size_t>> open_at_start(branches.size());
  for (size_t at = begin; at < tokens.size(); ++at) {
    Token& token = tokens[at];
    const size_t branch = branches.of_line(at - begin);
    if (branches[branch].start == at - begin) {
      if (branches[branch].earlier != nowhere) open = open_at_start[branches[branch].earlier];
      open_at_start[branch] = open;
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

void add_tokens(const SourceLine& line, Spacing gap, Tokens& tokens) {
  if (line.directive.empty()) return add_line(line.text, gap, tokens);
  Tokens rest;
  add_line(line.text, Spacing::space, rest);
  std::string text = "#" + line.directive;
  for (const Token& token : rest) text += (token.before == Spacing::none ? "" : " ") + token.text;
  tokens.push_back({text, gap, line.directive});
}

void add_tokens(std::string_view source, Tokens& tokens) {
  const size_t begin = tokens.size();
  int previous = 0;
  for (const SourceLine& line : source_lines(source)) {
    add_tokens(line, line.number > previous + 1 ? Spacing::empty_line : Spacing::line, tokens);
    previous = line.number;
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
  if (token.directive == "include") return {};
  Strings words = tokens_of(std::string_view(token.text).substr(token.directive.size() + 1));
  std::erase_if(words, std::not_fn(is_name));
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
