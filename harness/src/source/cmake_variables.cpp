#include "source/cmake_variables.hpp"

#include "source/macros.hpp"
#include "util/lists.hpp"
#include "util/pattern.hpp"

namespace curepro {
namespace {

std::optional<CMakeVersion> version_by_cmake(const std::string& name) {
  using Owner = CMakeVersion::Owner;
  static const Strings series{"__cuda_major", "__cuda_minor"};
  static const Strings whole{"__cuda_major", "__cuda_minor", "__cuda_build"};
  static const std::map<std::string, CMakeVersion> variables{
      {"CMAKE_CUDA_COMPILER_VERSION", {whole, Owner::cuda_compiler}},
      {"CMAKE_CUDA_COMPILER_TOOLKIT_VERSION", {whole}},
      {"CUDAToolkit_VERSION", {whole}},
      {"CUDAToolkit_VERSION_MAJOR", {{whole[0]}}},
      {"CUDAToolkit_VERSION_MINOR", {{whole[1]}}},
      {"CUDAToolkit_VERSION_PATCH", {{whole[2]}}},
      {"CUDA_VERSION", {series}},
      {"CUDA_VERSION_STRING", {series}},
      {"CUDA_VERSION_MAJOR", {{whole[0]}}},
      {"CUDA_VERSION_MINOR", {{whole[1]}}},
      {"Kokkos_CXX_COMPILER_VERSION", {whole, Owner::kokkos_compiler}},
      {"KOKKOS_CXX_COMPILER_VERSION", {whole, Owner::kokkos_compiler}}};
  const auto found = variables.find(name);
  return found == variables.end() ? std::nullopt : std::optional(found->second);
}

/// Which argument names the variable that a command sets; past the last if it sets none.
size_t place_of_output(const std::string& command, const CMakeWords& words) {
  static const std::map<std::string, size_t> positions{
      {"set", 0},           {"math EXPR", 1},           {"string CONCAT", 1},
      {"string STRIP", 2},  {"string REPLACE", 3},      {"string SUBSTRING", 4},
      {"list GET", 3},      {"string REGEX MATCH", 3},  {"string REGEX MATCHALL", 3},
      {"string APPEND", 1}, {"string REGEX REPLACE", 4}};
  std::string name = command;
  for (size_t i = 0; i < std::min<size_t>(words.size(), 3); name += " " + words[i++].text) {
    if (const auto found = positions.find(name); found != positions.end()) return found->second;
  }
  return words.size();
}

}  // namespace

void CMakeVariables::collect(const SourceLines& commands) {
  static const Pattern of_numbers(R"(\A(?:\$\{\w+\}|[\d.])+\z)");
  for (const SourceLine& command : commands) {
    const CMakeWords words = cmake_words(command.text);
    const bool has_parameters = has(std::array{"function", "macro", "foreach"}, command.directive);
    for (size_t i = 0; i < words.size(); ++i) {
      if (has_parameters || (i > 0 && words[i - 1].is("OUTPUT_VARIABLE")))
        note(words[i].text, std::nullopt);
    }
    const size_t output = place_of_output(command.directive, words);
    if (output >= words.size()) continue;
    std::optional<CMakeVersion> version;
    if (command.directive == "set") {
      if (words.size() > 1 && of_numbers.found_in(words[1].text)) version = in_text(words[1].text);
      // The user can set a cached one to anything.
      if (version && words.size() > 2 && !words[2].is("PARENT_SCOPE")) version->numbers.clear();
    } else {
      version = command.directive == "list" ? named(words[1].text) : in_text(command.text);
      if (version) version->numbers.clear();
    }
    note(words[output].text, version);
  }
}

void CMakeVariables::note(const std::string& name, const std::optional<CMakeVersion>& version) {
  const auto [known, is_new] = set_.try_emplace(name, version);
  if (is_new || known->second == version) return;
  if (!known->second) known->second = version;
  known->second->numbers.clear();
}

std::optional<CMakeVersion> CMakeVariables::named(const std::string& name) const {
  static const Pattern about_cuda("(?i)cuda|nvcc|ctk|gpu");
  // The names of FindCUDA are so plain that projects use them for values of their own.
  std::optional<CMakeVersion> by_cmake = version_by_cmake(name);
  if (by_cmake && !name.starts_with("CUDA_VERSION")) return by_cmake;
  const bool sounds_so = is_version_name(name) && !toolkit_macros().contains(name);
  if (const auto own = set_.find(name); own != set_.end()) {
    if (own->second || !(by_cmake || sounds_so)) return own->second;
    return CMakeVersion{};
  }
  // Another file's `major` or `version` is most likely another variable.
  if (project_ != nullptr && about_cuda.found_in(name)) return project_->named(name);
  if (by_cmake) return by_cmake;
  const bool is_of_compiler = name.starts_with("CMAKE_CUDA_COMPILER_VERSION_");
  return sounds_so || is_of_compiler ? std::optional(CMakeVersion{}) : std::nullopt;
}

std::optional<CMakeVersion> CMakeVariables::in_text(const std::string& text) const {
  static const Pattern one_part(R"(\A(?:\$\{\w+\}|\d{1,3})\z)");
  std::optional<CMakeVersion> whole;
  Strings numbers;
  bool is_exact = true;
  for (const std::string& part : split(text, ".")) {
    std::optional<CMakeVersion> version;
    for (size_t at = part.find("${"); at != std::string::npos && !version;) {
      const size_t end = part.find_first_of("$}", at + 2);
      version = named(part.substr(at + 2, end - at - 2));
      at = part.find("${", at + 2);
    }
    is_exact = is_exact && one_part.found_in(part) &&
               (version ? !version->numbers.empty() : !part.starts_with('$'));
    append(numbers, version ? version->numbers : Strings{part});
    if (version) whole = version;
  }
  if (whole) whole->numbers = is_exact && numbers.size() <= 3 ? numbers : Strings{};
  return whole;
}

}  // namespace curepro
