#include "source/cmake_condition.hpp"

#include "util/error.hpp"
#include "util/lists.hpp"
#include "util/pattern.hpp"

namespace curepro {
namespace {

/// How many words the test at `at` has.
size_t test_length(const CMakeWords& words, size_t at) {
  static const Pattern binary(R"(\A(?:(?:VERSION_|STR|PATH_)?(?:LESS|GREATER|EQUAL|LESS_EQUAL|)"
                              R"(GREATER_EQUAL)|MATCHES|IN_LIST|IS_NEWER_THAN)\z)");
  static const Pattern unary(R"(\A(?:DEFINED|EXISTS|COMMAND|POLICY|TARGET|TEST|IS_[A-Z]+)\z)");
  if (at + 1 < words.size() && !words[at].is_quoted && unary.found_in(words[at].text)) return 2;
  const bool is_binary =
      at + 2 < words.size() && !words[at + 1].is_quoted && binary.found_in(words[at + 1].text);
  return is_binary ? 3 : 1;
}

/// What a test asks the CUDA compiler to be, such as "NVIDIA"; empty if it asks something else.
std::string compiler_asked_for(const CMakeWords& test) {
  static const Pattern identity(R"((?i)\A(?:\$\{)?(?:CMAKE_CUDA|Kokkos_CXX)_COMPILER_ID\}?\z)");
  if (test.size() != 3 || !(test[1].is("STREQUAL") || test[1].is("MATCHES"))) return "";
  if (identity.found_in(test[2].text)) return test[0].text;
  return identity.found_in(test[0].text) ? join(split(test[2].text, "^$"), "") : "";
}

std::optional<CMakeVersion> cmake_version_in(const CMakeWord& word, const CMakeVariables& variables,
                                             Truth is_nvcc) {
  std::optional<CMakeVersion> version =
      contains(word.text, "${") ? variables.in_text(word.text) : variables.named(word.text);
  if (!version) return version;
  // CMake's CUDA compiler is taken for nvcc unless a test says otherwise. Kokkos's may be any.
  if ((version->owner == CMakeVersion::Owner::cuda_compiler && is_nvcc == Truth::no) ||
      (version->owner == CMakeVersion::Owner::kokkos_compiler && is_nvcc != Truth::yes))
    return std::nullopt;
  // Whether a name in quotes is a variable depends on a policy.
  if (word.is_quoted && !contains(word.text, "${")) version->numbers.clear();
  return version;
}

/// On one scale; empty if it is not known. LESS and its like read 12.8.93 as the real number 12.8.
std::string scaled(const std::optional<CMakeVersion>& version, const std::string& word,
                   bool as_real_number) {
  static const Pattern literal(R"(\A\d{1,6}(?:\.\d{1,3}){0,2}\z)");
  if (!version && !literal.found_in(word)) return "";
  Strings terms = version ? version->numbers : split(word, ".");
  if (as_real_number && terms.size() > 1) {
    if (terms[1] != "__cuda_minor" && terms[1].size() > 1) return "";
    terms.resize(2);
  }
  int scale = 1'000'000;
  for (std::string& term : terms) {
    // The preprocessor would take a leading zero for octal.
    if (!is_name(term)) term = std::to_string(std::stoi(term));
    term += fmt::format(" * {}", scale);
    scale /= 1000;
  }
  return join(terms, " + ");
}

std::string translated_comparison(const CMakeWords& test, const CMakeVariables& variables,
                                  Truth is_nvcc) {
  static const std::map<std::string, std::string> signs{{"LESS", "<"},
                                                        {"GREATER", ">"},
                                                        {"EQUAL", "=="},
                                                        {"LESS_EQUAL", "<="},
                                                        {"GREATER_EQUAL", ">="}};
  static const Pattern has_number(R"((?:\A|[^[-])\d|\[(?:[1-9]|0-[0-8]|0\d)|\$\{)");
  if (compiler_asked_for(test) == "NVIDIA") return "__is_nvcc";
  const auto left = cmake_version_in(test[0], variables, is_nvcc);
  const auto right = cmake_version_in(test[2], variables, is_nvcc);
  // A comparison with "" asks whether the variable is set, and such a pattern takes it apart.
  const bool asks_no_number = test[0].text.empty() || test[2].text.empty() ||
                              (test[1].is("MATCHES") && !has_number.found_in(test[2].text));
  if ((!left && !right) || asks_no_number) return "unknown";
  const auto sign = signs.find(replace_all(test[1].text, "VERSION_", ""));
  const bool as_real_number = !test[1].text.starts_with("VERSION_");
  const std::string first = scaled(left, test[0].text, as_real_number);
  const std::string second = scaled(right, test[2].text, as_real_number);
  if (first.empty() || second.empty() || sign == signs.end()) return "__some_version";
  return fmt::format("({} {} {})", first, sign->second, second);
}

std::string translated_test(const CMakeWords& test, const CMakeVariables& variables,
                            Truth is_nvcc) {
  static const Pattern says_cuda(
      R"((?i)\A(?:\w*(?:ENABLE|USE|WITH|HAVE|HAS)_CUDA|CUDA(?:Toolkit)?_FOUND|CMAKE_CUDA_COMPILER)\z)");
  if (test.size() == 3) return translated_comparison(test, variables, is_nvcc);
  if (test.size() == 2 && !test[0].is("DEFINED")) return "unknown";
  const auto version = cmake_version_in(test.back(), variables, is_nvcc);
  const bool is_set = version && has(version->numbers, "__cuda_major");
  return is_set || says_cuda.found_in(test.back().text) ? "__uses_cuda" : "unknown";
}

}  // namespace

CMakeCondition::CMakeCondition(std::string_view arguments) {
  const CMakeWords words = cmake_words(arguments);
  if (words.size() > 400) throw Error("it is too long");
  size_t at = 0;
  whole_ = grouped(words, at);
  if (at < words.size()) throw Error("it has ) where it should end");
}

// Whatever its manual says, CMake joins the operands of AND and OR in pairs, round after round, so
// that `A AND B OR C AND D` is `(A AND B) OR (C AND D)`, and `A OR B AND C` is `(A OR B) AND C`.
CMakeCondition::Part CMakeCondition::grouped(const CMakeWords& words, size_t& at) {
  std::vector<Part> parts;
  while (at < words.size() && !words[at].is(")")) {
    if (words[at].is("(")) {
      parts.push_back(grouped(words, ++at));
      ++at;
    } else {
      const size_t end = at + test_length(words, at);
      for (parts.emplace_back(); at < end; ++at) parts.back().words.push_back(words[at]);
    }
    if (parts.size() > 1 && parts[parts.size() - 2].is("NOT")) {
      parts[parts.size() - 2].operands.push_back(std::move(parts.back()));
      parts.pop_back();
    }
  }
  if (parts.size() % 2 == 0) throw Error("an operand is missing");
  while (parts.size() > 1) {
    std::vector<Part> joined;
    for (size_t i = 0; i < parts.size(); ++i) {
      if (i % 4 != 0 || i + 1 == parts.size()) {
        joined.push_back(std::move(parts[i]));
        continue;
      }
      if (!parts[i + 1].is("AND") && !parts[i + 1].is("OR")) throw Error("AND or OR is missing");
      joined.push_back({parts[i + 1].words, {parts[i], parts[i + 2]}});
      i += 2;
    }
    parts = std::move(joined);
  }
  return parts[0];
}

Truth CMakeCondition::nvcc_where(const Part& part, bool holds, Truth before) {
  if (part.operands.empty()) {
    const std::string compiler = compiler_asked_for(part.words);
    if (compiler == "NVIDIA") return holds ? Truth::yes : Truth::no;
    return holds && !compiler.empty() && !contains(compiler, "NVIDIA") ? Truth::no : before;
  }
  if (part.operands.size() == 1) return nvcc_where(part.operands[0], !holds, before);
  const Truth first = nvcc_where(part.operands[0], holds, before);
  const bool binds_both = part.words[0].is("AND") == holds;
  if (binds_both) return nvcc_where(part.operands[1], holds, first);
  return first == nvcc_where(part.operands[1], holds, before) ? first : before;
}

std::string CMakeCondition::translated(const Part& part, const CMakeVariables& variables,
                                       Truth is_nvcc) {
  if (part.operands.empty()) return translated_test(part.words, variables, is_nvcc);
  if (part.operands.size() == 1) return "!" + translated(part.operands[0], variables, is_nvcc);
  // An operand of AND counts only where the other is true, and one of OR where it is false.
  const bool is_and = part.words[0].is("AND");
  const auto operand = [&](size_t i) {
    return translated(part.operands[i], variables,
                      nvcc_where(part.operands[1 - i], is_and, is_nvcc));
  };
  return fmt::format("({} {} {})", operand(0), is_and ? "&&" : "||", operand(1));
}

Expression CMakeCondition::expression(const CMakeVariables& variables, Truth is_nvcc) const {
  return parse_expression(tokens_of(translated(whole_, variables, is_nvcc)));
}

}  // namespace curepro
