#include "source/expression.hpp"

#include <charconv>

#include "source/tokens.hpp"
#include "util/error.hpp"
#include "util/lists.hpp"

namespace curepro {
namespace {

Fact fact_named(std::string_view name) {
  static constexpr std::array<std::string_view, static_cast<size_t>(Fact::none)> names{
      "__cuda_major", "__cuda_minor",      "__cuda_build",   "__cccl_major", "__cccl_minor",
      "__cccl_patch", "__has_cccl_macros", "__some_version", "__is_nvcc",    "__uses_cuda"};
  return static_cast<Fact>(std::ranges::find(names, name) - names.begin());
}

Span number_in(std::string_view token) {
  int base = token.starts_with('0') ? 8 : 10;
  if (token.starts_with("0x") || token.starts_with("0X")) {
    base = 16;
    token.remove_prefix(2);
  }
  int64_t number = 0;
  const auto [rest, error] = std::from_chars(token.begin(), token.end(), number, base);
  const bool is_whole =
      std::string_view(rest, token.end()).find_first_not_of("uUlL") == std::string::npos;
  return error == std::errc() && is_whole ? Span::exactly(number) : Span{};
}

Span span_of(bool must_hold, bool may_hold) { return {must_hold ? 1 : 0, may_hold ? 1 : 0}; }
Span span_of(Truth truth) { return span_of(truth == Truth::yes, truth != Truth::no); }
Span negated(Span span) { return span_of(span.truth() == Truth::no, span.truth() != Truth::yes); }

Span compared(std::string_view sign, Span left, Span right) {
  if (sign[0] == '>') std::swap(left, right);
  if (sign.size() == 1) return span_of(left.high < right.low, left.low < right.high);
  if (sign[0] == '<' || sign[0] == '>')
    return span_of(left.high <= right.low, left.low <= right.high);
  const Span equal = span_of(left.is_exact() && right.is_exact() && left.low == right.low,
                             left.low <= right.high && right.low <= left.high);
  return sign[0] == '=' ? equal : negated(equal);
}

/// For an operation whose least and greatest results lie at the ends of its operands.
template <class Operation>
Span at_ends(Span left, Span right, Operation operation) {
  const auto [low, high] =
      std::minmax({operation(left.low, right.low), operation(left.low, right.high),
                   operation(left.high, right.low), operation(left.high, right.high)});
  return {low, high};
}

Span remainder_of(Span left, Span right) {
  if (left.low < 0 || right.low <= 0) return {};
  if (right.is_exact() && left.low / right.low == left.high / right.low)
    return {left.low % right.low, left.high % right.low};
  return {0, right.high - 1};
}

/// `sign` is the first letter of the operator.
Span calculated(char sign, Span left, Span right) {
  // Far above any version, and so low that nothing below overflows.
  constexpr int64_t largest = int64_t{1} << 31;
  if (std::max(left.high, right.high) > largest || std::min(left.low, right.low) < -largest)
    return {};
  if (sign == '+') return at_ends(left, right, std::plus());
  if (sign == '-') return at_ends(left, right, std::minus());
  if (sign == '*') return at_ends(left, right, std::multiplies());
  if (sign == '/') return right.low > 0 ? at_ends(left, right, std::divides()) : Span{};
  if (sign == '%') return remainder_of(left, right);
  if (sign == '<' || sign == '>') {
    if (left.low < 0 || right.low < 0 || right.high > 30) return {};
    return at_ends(left, right,
                   [&](int64_t a, int64_t b) { return sign == '<' ? a << b : a >> b; });
  }
  if (!left.is_exact() || !right.is_exact()) return {};
  if (sign == '&') return Span::exactly(left.low & right.low);
  return Span::exactly(sign == '|' ? left.low | right.low : left.low ^ right.low);
}

class ExpressionParser {
 public:
  explicit ExpressionParser(const Strings& tokens) {
    static const std::map<std::string, std::string> spelt_out{
        {"and", "&&"}, {"or", "||"}, {"not", "!"}, {"not_eq", "!="}, {"true", "1"}, {"false", "0"}};
    // Each token can add a level, and evaluating recurses.
    if (tokens.size() > 2000) throw Error("it is too long");
    for (const std::string& token : tokens) {
      if (token == ">" && !tokens_.empty() && tokens_.back() == ">") {
        tokens_.back() = ">>";
      } else {
        tokens_.push_back(spelt_out.contains(token) ? spelt_out.at(token) : token);
      }
    }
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
    if (take("(")) return unknown_call(token);
    // In 12'040, the apostrophe only groups the digits.
    return {token[0] == '\'' ? token : replace_all(token, "'", ""), {}, fact_named(token)};
  }

  /// It is about a version if its name or an argument is.
  Expression unknown_call(const std::string& name) {
    bool has_version = fact_named(name) <= Fact::some_version;
    for (int open = 1; open > 0; ++at_) {
      if (at_ == tokens_.size()) throw Error("a ( is never closed");
      if (tokens_[at_] == "(") ++open;
      if (tokens_[at_] == ")") --open;
      has_version = has_version || fact_named(tokens_[at_]) <= Fact::some_version;
    }
    return {"unknown", {}, has_version ? Fact::some_version : Fact::none};
  }

  Strings tokens_;
  size_t at_ = 0;
  int depth_ = 0;
};

}  // namespace

Truth Span::truth() const {
  if (low > 0 || high < 0) return Truth::yes;
  return is_exact() ? Truth::no : Truth::unknown;
}

Facts::Facts(const VersionPoint& point) {
  const auto set = [&](Fact major, const Version& version, Span any_third) {
    const auto first = static_cast<size_t>(major);
    spans_[first] = Span::exactly(version.major);
    spans_[first + 1] = Span::exactly(version.minor);
    spans_[first + 2] = version.third ? Span::exactly(*version.third) : any_third;
  };
  // The highest build so far is that of 10.1.243.
  if (point.nvcc) set(Fact::cuda_major, *point.nvcc, {10, 399});
  if (!point.cccl) return;
  set(Fact::cccl_major, *point.cccl, {0, 99});
  const bool has_macros = point.cccl->series() >= Version{2, 3};
  spans_[static_cast<size_t>(Fact::has_cccl_macros)] = span_of(has_macros, has_macros);
}

Facts Facts::with(Fact fact, Span span) const {
  Facts changed = *this;
  changed.spans_[static_cast<size_t>(fact)] = span;
  return changed;
}

Span Expression::value(const Facts& facts) const {
  if (operands.empty()) return fact == Fact::none ? number_in(token) : facts[fact];
  const Span first = operands[0].value(facts);
  if (operands.size() == 1) {
    if (token[0] == '!') return negated(first);
    if (token[0] == '+') return first;
    return calculated('-', Span::exactly(token[0] == '~' ? -1 : 0), first);
  }
  if (operands.size() == 3 && first.truth() != Truth::unknown)
    return operands[first.truth() == Truth::yes ? 1 : 2].value(facts);
  const Span second = operands[1].value(facts);
  if (operands.size() == 3) {
    const Span third = operands[2].value(facts);
    return {std::min(second.low, third.low), std::max(second.high, third.high)};
  }
  if (token == "&&") return span_of(std::min(first.truth(), second.truth()));
  if (token == "||") return span_of(std::max(first.truth(), second.truth()));
  return is_comparison() ? compared(token, first, second) : calculated(token[0], first, second);
}

bool Expression::uses(Fact first, Fact last) const {
  return (fact >= first && fact <= last) ||
         any_of(operands, [&](const Expression& part) { return part.uses(first, last); });
}

bool Expression::is_comparison() const {
  return operands.size() == 2 && (token.back() == '=' || token == "<" || token == ">");
}

Expression parse_expression(const Strings& tokens) { return ExpressionParser(tokens).parse(); }

}  // namespace curepro
