#include "source/expression.hpp"

#include <charconv>

#include "util/error.hpp"
#include "util/lists.hpp"

namespace curepro {
namespace {

using Value = std::optional<int64_t>;

bool is_word_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '$';
}

Value number_in(std::string_view token) {
  int base = token.starts_with('0') ? 8 : 10;
  if (token.starts_with("0x") || token.starts_with("0X")) {
    base = 16;
    token.remove_prefix(2);
  }
  int64_t number = 0;
  const auto [rest, error] = std::from_chars(token.begin(), token.end(), number, base);
  const bool is_whole =
      std::string_view(rest, token.end()).find_first_not_of("uUlL") == std::string::npos;
  return error == std::errc() && is_whole ? Value(number) : std::nullopt;
}

Value variable_at(std::string_view name, const VersionPoint& point) {
  const std::optional<Version>& version = name.starts_with("$cccl") ? point.cccl : point.nvcc;
  if (!version || name == "$other") return std::nullopt;
  if (name.ends_with("major")) return version->major;
  return name.ends_with("minor") ? Value(version->minor) : Value(version->third);
}

Value apply_binary(const std::string& op, int64_t left, int64_t right) {
  // Far above any version, and so low that nothing below overflows.
  constexpr int64_t largest = int64_t{1} << 31;
  const std::array<std::pair<std::string_view, bool>, 6> comparisons{{{"<", left < right},
                                                                      {">", left > right},
                                                                      {"<=", left <= right},
                                                                      {">=", left >= right},
                                                                      {"==", left == right},
                                                                      {"!=", left != right}}};
  for (const auto& [name, holds] : comparisons) {
    if (op == name) return holds;
  }
  if (std::max(left, right) > largest || std::min(left, right) < -largest) return std::nullopt;
  if (op == "<<" || op == ">>") {
    if (right < 0 || right > 30) return std::nullopt;
    return op == "<<" ? left << right : left >> right;
  }
  switch (op[0]) {
    case '+':
      return left + right;
    case '-':
      return left - right;
    case '*':
      return left * right;
    case '&':
      return left & right;
    case '|':
      return left | right;
    case '^':
      return left ^ right;
    default:
      if (right == 0) return std::nullopt;
      return op == "/" ? left / right : left % right;
  }
}

class ExpressionParser {
 public:
  explicit ExpressionParser(const Strings& tokens) : tokens_(tokens) {
    // Each token can add a level, and evaluating recurses.
    if (tokens.size() > 2000) throw Error("it is too long");
  }

  Expression parse() {
    Expression whole = conditional();
    if (at_ < tokens_.size()) throw Error("it has {} where it should end", tokens_[at_]);
    return whole;
  }

 private:
  bool take(std::string_view token) {
    const bool is_next = at_ < tokens_.size() && tokens_[at_] == token;
    if (is_next) ++at_;
    return is_next;
  }

  static Expression node(std::string token, Expression first) {
    Expression made{std::move(token)};
    made.operands.push_back(std::move(first));
    return made;
  }

  Expression conditional() {
    if (++depth_ > 100) throw Error("it is nested too deeply");
    Expression result = binary(0);
    if (take("?")) {
      result = node("?", std::move(result));
      result.operands.push_back(conditional());
      if (!take(":")) throw Error("a ? has no :");
      result.operands.push_back(conditional());
    }
    --depth_;
    return result;
  }

  Expression binary(size_t level) {
    static const std::vector<Strings> loosest_first{{"||"},
                                                    {"&&"},
                                                    {"|"},
                                                    {"^"},
                                                    {"&"},
                                                    {"==", "!="},
                                                    {"<", ">", "<=", ">="},
                                                    {"<<", ">>"},
                                                    {"+", "-"},
                                                    {"*", "/", "%"}};
    if (level == loosest_first.size()) return operand();
    Expression left = binary(level + 1);
    while (at_ < tokens_.size() && has(loosest_first[level], tokens_[at_])) {
      left = node(tokens_[at_++], std::move(left));
      left.operands.push_back(binary(level + 1));
    }
    return left;
  }

  Expression operand() {
    if (at_ == tokens_.size()) throw Error("it ends early");
    const std::string& token = tokens_[at_++];
    if (has(std::array{"!", "-", "+", "~"}, token)) return node(token, operand());
    if (token == "(") {
      Expression inner = conditional();
      if (!take(")")) throw Error("a ( is never closed");
      return inner;
    }
    if (!is_word_letter(token[0]) && token[0] != '\'')
      throw Error("it has {} where a value belongs", token);
    return take("(") ? unknown_call() : Expression{token};
  }

  Expression unknown_call() {
    Expression call{"unknown"};
    for (int open = 1; open > 0; ++at_) {
      if (at_ == tokens_.size()) throw Error("a ( is never closed");
      if (tokens_[at_] == "(") ++open;
      if (tokens_[at_] == ")") --open;
      if (tokens_[at_].starts_with('$')) call.token = "$other";
    }
    return call;
  }

  const Strings& tokens_;
  size_t at_ = 0;
  int depth_ = 0;
};

}  // namespace

std::optional<int64_t> Expression::value(const VersionPoint& point) const {
  if (operands.empty())
    return token.starts_with('$') ? variable_at(token, point) : number_in(token);
  const Value first = operands[0].value(point);
  if (token == "?") return first ? operands[*first != 0 ? 1 : 2].value(point) : std::nullopt;
  if (operands.size() == 1) {
    if (!first || token == "+") return first;
    if (token == "-") return apply_binary("-", 0, *first);
    return token == "!" ? static_cast<int64_t>(*first == 0) : ~*first;
  }
  const Value second = operands[1].value(point);
  if (token == "&&" || token == "||") {
    const bool deciding = token == "||";
    if ((first && (*first != 0) == deciding) || (second && (*second != 0) == deciding))
      return deciding;
    return first && second ? Value(!deciding) : std::nullopt;
  }
  return first && second ? apply_binary(token, *first, *second) : std::nullopt;
}

bool Expression::uses(std::string_view variable) const {
  return token.starts_with(variable) ||
         any_of(operands, [&](const Expression& part) { return part.uses(variable); });
}

std::optional<Expression> Expression::version_part() const {
  if (!uses()) return std::nullopt;
  if (token != "&&" && token != "||" && token != "!") return *this;
  Expression kept{token};
  for (const Expression& operand : operands) {
    if (auto part = operand.version_part()) kept.operands.push_back(*std::move(part));
  }
  return kept.operands.size() == operands.size() ? kept : kept.operands[0];
}

Strings tokens_of(std::string_view text) {
  static const std::map<std::string_view, std::string_view> spelt_out{
      {"and", "&&"}, {"or", "||"}, {"not", "!"}, {"true", "1"}, {"false", "0"}};
  static constexpr std::array<std::string_view, 9> pairs{
      "&&", "||", "<=", ">=", "==", "!=", "<<", ">>", "##"};
  Strings tokens;
  for (size_t at = 0, end = 0; at < text.size(); at = end) {
    end = at + (has(pairs, text.substr(at, 2)) ? 2 : 1);
    if (std::isspace(static_cast<unsigned char>(text[at])) != 0) continue;
    while (is_word_letter(text[at]) && end < text.size() && is_word_letter(text[end])) ++end;
    if (text[at] == '"' || text[at] == '\'')
      end = std::min(text.find(text[at], end), text.size() - 1) + 1;
    const std::string_view token = text.substr(at, end - at);
    tokens.emplace_back(spelt_out.contains(token) ? spelt_out.at(token) : token);
  }
  return tokens;
}

Expression parse_expression(const Strings& tokens) { return ExpressionParser(tokens).parse(); }

}  // namespace curepro
