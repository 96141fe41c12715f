#include "shrink/outline.hpp"

#include "util/lists.hpp"
#include "util/pattern.hpp"

namespace curepro {
namespace {

/// What lies deeper is left in one piece, so that no input can exhaust the stack.
constexpr int deepest_nesting = 100;

bool belongs_to_next(const Token& token) {
  static const Pattern pragma(
      R"(\A#pragma (?:unroll|omp|nv_exec_check_disable|hd_warning_disable))");
  return pragma.found_in(token.text);
}

class OutlineReader {
 public:
  OutlineReader(Outline& outline, bool needs_main)
      : outline_(outline), tokens_(outline.tokens), needs_main_(needs_main) {}

  void read_statements(size_t parent, size_t begin, size_t end, int depth) {
    for (size_t at = skip_conditionals(begin, end); at < end;) {
      const size_t stop = std::min(statement_end(at, end), end);
      read_blocks(add_node(parent, at, stop), depth);
      at = skip_conditionals(stop, end);
    }
  }

 private:
  size_t skip_conditionals(size_t at, size_t end) const {
    while (at < end && tokens_[at].is_conditional()) ++at;
    return at;
  }

  /// Of what needs no semicolon: a label, a line of PTX's header, a macro on lines of its own.
  size_t short_end(size_t at, size_t end) const {
    static const Pattern macro(R"(\A_*[A-Z][A-Z0-9_]+\z)");
    const Token& first = tokens_[at];
    if (at + 1 >= end || (!first.directive.empty() && !belongs_to_next(first))) return at + 1;
    const Token& second = tokens_[at + 1];
    if (second.is(":") && has(std::array{"public", "protected", "private"}, first.text))
      return at + 2;
    if (first.is(".") &&
        has(std::array{"version", "target", "address_size", "file", "loc"}, second.text)) {
      for (++at; at < end && tokens_[at].before < Spacing::line;) ++at;
      return at;
    }
    const size_t next = second.is("(") ? step_over(tokens_, at + 1) : at + 1;
    const Spacing apart = second.is("(") ? Spacing::line : Spacing::empty_line;
    const bool stands_alone = next < end && tokens_[next].before >= apart &&
                              (tokens_[next].is_word() || !tokens_[next].directive.empty());
    return stands_alone && macro.found_in(first.text) ? next : nowhere;
  }

  size_t statement_end(size_t begin, size_t end) const {
    if (const size_t stop = short_end(begin, end); stop != nowhere) return stop;
    for (size_t at = begin; at < end; at = step_over(tokens_, at)) {
      const bool is_block = tokens_[at].is("{") && tokens_[at].opens();
      if (!is_block && !tokens_[at].is(";")) continue;
      const size_t stop = step_over(tokens_, at);
      const size_t next = skip_conditionals(stop, end);
      if (next >= end) return stop;
      // A dot that starts a line starts a statement of PTX.
      const bool is_member = tokens_[next].is(".") && tokens_[next].before < Spacing::line;
      const bool goes_on =
          tokens_[next].is("else") ||
          (is_block &&
           (is_member || has(std::array{";", ",", "{", "(", "catch"}, tokens_[next].text) ||
            tokens_[begin].is("do") || declared_by(tokens_, begin, stop).is_type));
      if (!goes_on) return stop;
    }
    return end;
  }

  size_t add_node(size_t parent_index, size_t begin, size_t end) {
    const Node& parent = outline_.nodes[parent_index];
    const Token& first = tokens_[begin];
    Node node{begin, end, parent_index};
    node.declared = declared_by(tokens_, begin, end);
    node.level =
        parent.is_container || parent.is_fixed ? std::max(parent.level, 0) : parent.level + 1;
    node.is_local = !parent.is_container && !parent.declared.is_type && first.directive.empty();
    node.is_container = tokens_[end - 1].is("}") && end > begin + 2 &&
                        (first.is("namespace") || tokens_[begin + 1].is("namespace") ||
                         (first.is("extern") && tokens_[begin + 2].is("{")));
    node.is_fixed = first.is("return")
                        ? end > begin + 2 && !starts_control_flow(tokens_[parent.begin])
                        : needs_main_ && node.declared.names == Strings{"main"};
    const size_t index = outline_.nodes.size();
    for (const std::string& name : node.declared.names)
      outline_.declarations[{node.is_local ? parent_index : nowhere, name}].push_back(index);
    std::fill_n(&outline_.node_of[begin], end - begin, index);
    outline_.nodes[parent_index].children.push_back(index);
    outline_.nodes.push_back(std::move(node));
    return index;
  }

  /// Unlike a list of values.
  bool holds_statements(size_t open) const {
    if (open > 0 && tokens_[open - 1].is(")")) return true;
    for (size_t at = open + 1; at < tokens_[open].partner; ++at) {
      if (tokens_[at].is(";")) return true;
    }
    return false;
  }

  void read_blocks(size_t index, int depth) {
    const size_t end = outline_.nodes[index].end;
    for (size_t at = outline_.nodes[index].begin; at < end && depth < deepest_nesting; ++at) {
      if (!tokens_[at].is("{") || !tokens_[at].opens() || tokens_[at].partner >= end) continue;
      Node& node = outline_.nodes[index];
      if (node.is_container || holds_statements(at)) {
        node.body = std::min(node.body, at);
        read_statements(index, at + 1, tokens_[at].partner, depth + 1);
      }
      at = tokens_[at].partner;
    }
  }

  Outline& outline_;
  const Tokens& tokens_;
  bool needs_main_;
};

void read_conditionals(Outline& outline, size_t begin, size_t end) {
  const Branches branches(std::span(outline.tokens).subspan(begin, end - begin));
  std::vector<size_t> of_branch(branches.size(), nowhere);
  for (size_t i = 1; i < branches.size(); ++i) {
    if (branches[i].earlier == nowhere) {
      of_branch[i] = outline.conditionals.size();
      outline.conditionals.push_back({.parent = of_branch[branches[i].outer]});
    } else {
      of_branch[i] = of_branch[branches[i].earlier];
    }
  }
  for (size_t at = begin; at < end; ++at) {
    const size_t inside = of_branch[branches.of_line(at - begin)];
    outline.conditional_of[at] = inside;
    if (outline.tokens[at].is_conditional()) outline.conditionals[inside].lines.push_back(at);
  }
}

}  // namespace

Outline::Outline(SourceTexts texts, bool needs_main) : sources(std::move(texts)) {
  for (const SourceText& source : sources) {
    const size_t begin = tokens.size();
    add_tokens(source.text, tokens);
    node_of.resize(tokens.size(), nodes.size());
    nodes.push_back({.begin = begin, .end = tokens.size(), .is_container = true});
  }
  conditional_of.resize(tokens.size());
  for (size_t file = 0; file < sources.size(); ++file) {
    read_conditionals(*this, nodes[file].begin, nodes[file].end);
    if (!sources[file].is_frozen)
      OutlineReader(*this, needs_main).read_statements(file, nodes[file].begin, nodes[file].end, 0);
  }
}

}  // namespace curepro
