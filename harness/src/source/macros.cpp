#include "source/macros.hpp"

#include "util/error.hpp"
#include "util/lists.hpp"
#include "util/pattern.hpp"

namespace curepro {
namespace {

constexpr std::string_view toolkit_macros = R"(__NVCC__ 1
__CUDACC__ 1
__CUDACC_VER_MAJOR__ $major
__CUDACC_VER_MINOR__ $minor
__CUDACC_VER_BUILD__ $build
__CUDA_API_VER_MAJOR__ $major
__CUDA_API_VER_MINOR__ $minor
CUDA_VERSION ($major * 1000 + $minor * 10)
CUDART_VERSION CUDA_VERSION
__CUDART_API_VERSION CUDA_VERSION
_CCCL_CUDACC_VER ($major * 100000 + $minor * 1000 + $build)
THRUST_VERSION ($cccl_major * 100000 + $cccl_minor * 100 + $cccl_patch)
THRUST_MAJOR_VERSION $cccl_major
THRUST_MINOR_VERSION $cccl_minor
CUB_VERSION THRUST_VERSION
CUB_MAJOR_VERSION $cccl_major
CUB_MINOR_VERSION $cccl_minor
CCCL_VERSION ($cccl_major * 1000000 + $cccl_minor * 1000 + $cccl_patch)
CCCL_MAJOR_VERSION $cccl_major
CCCL_MINOR_VERSION $cccl_minor)";

// Kokkos's has no parentheses.
constexpr std::string_view library_macros = R"(KOKKOS_COMPILER_NVCC $major * 100 + $minor * 10
EIGEN_CUDA_SDK_VER (CUDA_VERSION * 10))";

std::map<std::string, Macro> macros_in(std::string_view lines) {
  std::map<std::string, Macro> macros;
  for (const std::string& line : lines_of(lines)) macros.insert(parse_define(line));
  return macros;
}

const std::map<std::string, Macro>& own_macros() {
  static const std::map<std::string, Macro> macros = macros_in(toolkit_macros);
  return macros;
}

/// `at` is on the opening parenthesis, and ends on the closing one.
std::vector<Strings> arguments_at(const Strings& tokens, size_t& at) {
  std::vector<Strings> arguments(1);
  for (int open = 1;;) {
    if (++at == tokens.size()) throw Error("a ( is never closed");
    if (tokens[at] == "(") ++open;
    if (tokens[at] == ")" && --open == 0) return arguments;
    tokens[at] == "," && open == 1 ? void(arguments.emplace_back())
                                   : arguments.back().push_back(tokens[at]);
  }
}

/// CCCL compares the major number alone unless it is given a minor one too.
std::string cccl_comparison(const std::string& comparison, const Strings& numbers) {
  static const std::map<std::string, std::string> signs{
      {"BELOW", "<"}, {"AT_LEAST", ">="}, {"EQUAL", "=="}};
  const std::string sign = signs.contains(comparison) ? signs.at(comparison) : comparison;
  return numbers.size() == 1 ? fmt::format("($major {} {})", sign, numbers[0])
                             : fmt::format("($major * 1000 + $minor {} ({}) * 1000 + ({}))", sign,
                                           numbers[0], numbers[1]);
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
  const char* is_it = given[0] == "NVCC" ? "1" : "unknown";
  if (given.size() < 3 || (given[0] != "NVCC" && given[0] != "NVRTC")) return is_it;
  return fmt::format("({} && {})", is_it,
                     cccl_comparison(given[1], {given.begin() + 2, given.end()}));
}

Strings substituted(const Macro& macro, const std::vector<Strings>& arguments) {
  Strings body;
  for (const std::string& token : macro.body) {
    const size_t index = std::ranges::find(*macro.parameters, token) - macro.parameters->begin();
    append(body, index < std::min(arguments.size(), macro.parameters->size()) ? arguments[index]
                                                                              : Strings{token});
  }
  return body;
}

}  // namespace

std::pair<std::string, Macro> parse_define(std::string_view text) {
  static const Pattern shape(R"(\A\s*(\w*)(\([^)]*\))?((?s:.*)))");
  const Strings parts = *shape.groups(text);
  Macro macro{.body = tokens_of(parts[3])};
  if (!parts[2].empty()) macro.parameters = split(parts[2], "(), \t");
  return {parts[1], macro};
}

Macros::Macros() {
  static const std::map<std::string, Macro> of_libraries = macros_in(library_macros);
  known_ = of_libraries;
  known_.insert(own_macros().begin(), own_macros().end());
}

void Macros::define(const std::string& name, Macro macro) {
  if (!own_macros().contains(name)) known_[name] = std::move(macro);
}

bool Macros::is_version(const std::string& name) const {
  static const Pattern of_cccl(R"(\A_CCCL_(?:CUDACC|CTK)_(?:BELOW|AT_LEAST|EQUAL))");
  Strings names{name};
  for (size_t i = 0; i < names.size(); ++i) {
    if (names[i].starts_with('$') || (names[i].starts_with("_CCCL") && of_cccl.found_in(names[i])))
      return true;
    const auto macro = known_.find(names[i]);
    if (macro == known_.end()) continue;
    for (const std::string& token : macro->second.body) add_once(names, token);
  }
  return false;
}

std::string Macros::is_defined(const std::string& name) const {
  static const Pattern says_cuda(R"((?:\A|_)(?:ENABLE|USE|WITH|HAVE|HAS)_CUDA\z)");
  size_t at = 0;
  if (std::string test = cccl_test({name}, at); !test.empty()) return test;
  return known_.contains(name) || says_cuda.found_in(name) ? "1" : "unknown";
}

void Macros::expand(const Strings& tokens, Strings& active, Strings& out) const {
  static const Pattern may_be_version(
      R"(\A\w*(?:CUDA|CUDACC|CUDART|NVCC|CTK)_VER(?:SION)?(?:_MAJOR|_MINOR)?_*\z)");
  if (active.size() > 20) throw Error("its macros are nested too deeply");
  for (size_t at = 0; at < tokens.size(); ++at) {
    // Also for a macro that expands to nothing, so that the work is bounded too.
    if (out.emplace_back(); out.size() > 20'000) throw Error("it is too long");
    const std::string& token = tokens[at];
    const bool is_called = at + 1 < tokens.size() && tokens[at + 1] == "(";
    const auto macro = known_.find(token);
    if (token == "defined" && at + 1 < tokens.size()) {
      append(out, tokens_of(is_defined(is_called ? join(arguments_at(tokens, ++at)[0], "")
                                                 : tokens[++at])));
    } else if (const std::string test = cccl_test(tokens, at); !test.empty()) {
      active.emplace_back();
      expand(tokens_of(test), active, out);
      active.pop_back();
    } else if (macro == known_.end() || has(active, token) ||
               (macro->second.parameters && !is_called)) {
      out.push_back(may_be_version.found_in(token) ? "$other" : token);
    } else {
      const Strings body = macro->second.parameters
                               ? substituted(macro->second, arguments_at(tokens, ++at))
                               : macro->second.body;
      active.push_back(token);
      expand(body, active, out);
      active.pop_back();
    }
  }
}

Expression Macros::condition(std::string_view text) const {
  Strings active;
  Strings tokens;
  expand(tokens_of(text), active, tokens);
  std::erase(tokens, "");
  return parse_expression(tokens);
}

}  // namespace curepro
