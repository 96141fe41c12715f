#include "source/macros.hpp"

#include "source/tokens.hpp"
#include "util/error.hpp"
#include "util/lists.hpp"
#include "util/pattern.hpp"

namespace curepro {
namespace {

struct KnownMacro {
  std::string_view names;
  std::string_view if_defined;
  std::string_view value;
};

constexpr std::string_view with_cccl = "(__uses_cuda && __has_cccl_macros)";

// A name that is not defined counts as 0.
constexpr std::array<KnownMacro, 17> known_rows{
    {{"__NVCC__", "__is_nvcc", "__is_nvcc"},
     {"__CUDACC__", "(__is_nvcc || unknown)", "(__is_nvcc || unknown)"},
     {"__CUDACC_VER_MAJOR__ __CUDA_API_VER_MAJOR__", "__is_nvcc", "(__is_nvcc * __cuda_major)"},
     {"__CUDACC_VER_MINOR__ __CUDA_API_VER_MINOR__", "__is_nvcc", "(__is_nvcc * __cuda_minor)"},
     {"__CUDACC_VER_BUILD__", "__is_nvcc", "(__is_nvcc * __cuda_build)"},
     {"CUDA_VERSION CUDART_VERSION __CUDART_API_VERSION", "__uses_cuda",
      "(__cuda_major * 1000 + __cuda_minor * 10)"},
     {"THRUST_VERSION CUB_VERSION", "__uses_cuda",
      "(__cccl_major * 100000 + __cccl_minor * 100 + __cccl_patch)"},
     {"THRUST_MAJOR_VERSION CUB_MAJOR_VERSION", "__uses_cuda", "__cccl_major"},
     {"THRUST_MINOR_VERSION CUB_MINOR_VERSION", "__uses_cuda", "__cccl_minor"},
     {"THRUST_SUBMINOR_VERSION CUB_SUBMINOR_VERSION", "__uses_cuda", "__cccl_patch"},
     {"CCCL_VERSION", with_cccl,
      "(__has_cccl_macros * (__cccl_major * 1000000 + __cccl_minor * 1000 + __cccl_patch))"},
     {"CCCL_MAJOR_VERSION", with_cccl, "(__has_cccl_macros * __cccl_major)"},
     {"CCCL_MINOR_VERSION", with_cccl, "(__has_cccl_macros * __cccl_minor)"},
     {"CCCL_PATCH_VERSION", with_cccl, "(__has_cccl_macros * __cccl_patch)"},
     {"_CCCL_CUDACC_VER", "__uses_cuda",
      "(__cuda_major * 100000 + __cuda_minor * 1000 + __cuda_build)"},
     {"EIGEN_CUDA_SDK_VER", "__uses_cuda", "(__cuda_major * 10000 + __cuda_minor * 100)"},
     // Kokkos's has no parentheses.
     {"KOKKOS_COMPILER_NVCC", "(__uses_cuda && __is_nvcc)",
      "__CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ * 10"}}};

const std::map<std::string, Macro>& known_macros() {
  static const std::map<std::string, Macro> macros = [] {
    std::map<std::string, Macro> made;
    for (const auto& [names, if_defined, value] : known_rows) {
      for (const std::string& name : split(names, " "))
        made[name] = {.body = tokens_of(value), .if_defined = std::string(if_defined)};
    }
    return made;
  }();
  return macros;
}

/// `at` is on the opening parenthesis, and ends on the closing one.
std::vector<Strings> arguments_at(const Strings& tokens, size_t& at) {
  std::vector<Strings> arguments(1);
  for (int open = 1;;) {
    if (++at == tokens.size()) throw Error("a ( is never closed");
    if (tokens[at] == "(") ++open;
    if (tokens[at] == ")" && --open == 0) return arguments;
    if (tokens[at] == "," && open == 1) {
      arguments.emplace_back();
    } else {
      arguments.back().push_back(tokens[at]);
    }
  }
}

/// CCCL compares the major number alone unless it is given a minor one too.
std::string cccl_comparison(const std::string& comparison, const Strings& numbers) {
  static const std::map<std::string, std::string> signs{
      {"BELOW", "<"}, {"AT_LEAST", ">="}, {"EQUAL", "=="}};
  const std::string sign = signs.contains(comparison) ? signs.at(comparison) : comparison;
  if (numbers.size() == 1) return fmt::format("(__cuda_major {} {})", sign, numbers[0]);
  return fmt::format("(__cuda_major * 1000 + __cuda_minor {} ({}) * 1000 + ({}))", sign, numbers[0],
                     numbers[1]);
}

/// What a version test of CCCL's stands for; empty if there is none at `at`.
std::string cccl_test(const Strings& tokens, size_t& at) {
  static const Pattern by_name(
      R"(\A_CCCL_(?:CUDACC|CTK)_(BELOW|AT_LEAST|EQUAL)(?:_(\d+)_(\d+))?\z)");
  if (!tokens[at].starts_with("_CCCL_")) return "";
  const auto parts = by_name.groups(tokens[at]);
  if (parts && !(*parts)[2].empty())
    return cccl_comparison((*parts)[1], {(*parts)[2], (*parts)[3]});
  const bool names_compiler = tokens[at] == "_CCCL_CUDA_COMPILER" || tokens[at] == "_CCCL_COMPILER";
  if ((!parts && !names_compiler) || at + 1 == tokens.size() || tokens[at + 1] != "(") return "";
  Strings given;
  for (const Strings& argument : arguments_at(tokens, ++at)) given.push_back(join(argument, " "));
  if (parts) return cccl_comparison((*parts)[1], given);
  const char* is_it = given[0] == "NVCC" ? "__is_nvcc" : "unknown";
  if (given.size() < 3 || (given[0] != "NVCC" && given[0] != "NVRTC")) return is_it;
  return fmt::format("({} && {})", is_it,
                     cccl_comparison(given[1], {given.begin() + 2, given.end()}));
}

class Expansion {
 public:
  explicit Expansion(const Macros& macros) : macros_(macros) {}

  Expanded of(std::string_view text) {
    Strings tokens;
    expand(tokens_of(text), tokens);
    return {parse_expression(tokens), doubt_};
  }

 private:
  void expand(const Strings& tokens, Strings& out) {
    if (++depth_ > 40) throw Error("its macros are nested too deeply");
    if ((work_ += tokens.size() + 1) > 20'000) throw Error("it is too long");
    for (size_t at = 0; at < tokens.size(); ++at) {
      const std::string& token = tokens[at];
      const bool is_called = at + 1 < tokens.size() && tokens[at + 1] == "(";
      const Macro* macro = has(open_, token) ? nullptr : macros_.find(token);
      if (token == "defined" && at + 1 < tokens.size()) {
        const std::string name = is_called ? join(arguments_at(tokens, ++at)[0], "") : tokens[++at];
        append(out, tokens_of(if_defined(name)));
      } else if (const std::string test = cccl_test(tokens, at); !test.empty()) {
        expand(tokens_of(test), out);
      } else if (macro == nullptr || (macro->parameters && !is_called)) {
        out.push_back(is_version_name(token) ? "__some_version" : token);
      } else {
        if (doubt_.empty()) doubt_ = macro->doubt;
        const Strings body =
            macro->parameters ? substituted(*macro, arguments_at(tokens, ++at)) : macro->body;
        open_.push_back(token);
        expand(body, out);
        open_.pop_back();
      }
    }
    --depth_;
  }

  Strings substituted(const Macro& macro, const std::vector<Strings>& arguments) {
    const Strings& parameters = *macro.parameters;
    Strings body;
    for (const std::string& token : macro.body) {
      const size_t index = std::ranges::find(parameters, token) - parameters.begin();
      if (index < std::min(arguments.size(), parameters.size())) {
        expand(arguments[index], body);
      } else {
        body.push_back(token);
      }
    }
    return body;
  }

  std::string if_defined(const std::string& name) {
    static const Pattern says_cuda(R"((?:\A|_)(?:ENABLE|USE|WITH|HAVE|HAS)_CUDA\z)");
    size_t at = 0;
    if (std::string test = cccl_test({name}, at); !test.empty()) return test;
    const Macro* macro = macros_.find(name);
    if (macro == nullptr) return says_cuda.found_in(name) ? "__uses_cuda" : "unknown";
    if (doubt_.empty()) doubt_ = macro->doubt;
    return macro->if_defined;
  }

  const Macros& macros_;
  Strings open_;  ///< the macros that are being expanded
  std::string doubt_;
  int depth_ = 0;
  size_t work_ = 0;
};

}  // namespace

std::pair<std::string, Macro> parse_define(std::string_view text) {
  const std::vector<std::string_view> tokens = token_views(text);
  if (tokens.empty()) return {};
  Macro macro;
  auto next = tokens.begin() + 1;
  if (next != tokens.end() && *next == "(" && next->data() == tokens[0].data() + tokens[0].size()) {
    macro.parameters.emplace();
    for (; next != tokens.end() && *next != ")"; ++next) {
      if (is_name(*next)) macro.parameters->emplace_back(*next);
    }
    if (next != tokens.end()) ++next;
  }
  macro.body.assign(next, tokens.end());
  return {std::string(tokens[0]), macro};
}

const std::set<std::string>& toolkit_macros() {
  static const std::set<std::string> names = [] {
    std::set<std::string> made;
    for (const auto& [name, macro] : known_macros()) {
      if (!name.starts_with("KOKKOS") && !name.starts_with("EIGEN")) made.insert(name);
    }
    return made;
  }();
  return names;
}

bool is_version_name(const std::string& name) {
  static const Pattern telling(
      R"(\A(?:\w*(?:CUDA|CUDACC|CUDART|NVCC|CTK)_VER(?:SION)?(?:_MAJOR|_MINOR)?_*|)"
      R"(_CCCL_(?:CUDACC|CTK)_(?:BELOW|AT_LEAST|EQUAL)\w*)\z)");
  if (known_macros().contains(name)) return name != "__NVCC__" && name != "__CUDACC__";
  return (contains(name, "_VER") || name.starts_with("_CCCL_")) && telling.found_in(name);
}

const Macro* Macros::find(const std::string& name) const {
  if (const auto own = own_.find(name); own != own_.end()) return &own->second;
  if (outer_ != nullptr) return outer_->find(name);
  const auto known = known_macros().find(name);
  return known == known_macros().end() ? nullptr : &known->second;
}

Expanded Macros::condition(std::string_view text) const { return Expansion(*this).of(text); }

Truth Macros::truth(std::string_view text, const Facts& facts) const {
  try {
    return condition(text).expression.truth(facts);
  } catch (const Error&) {
    return Truth::unknown;
  }
}

}  // namespace curepro
