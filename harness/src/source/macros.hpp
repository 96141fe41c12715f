#pragma once

#include <map>

#include "source/expression.hpp"

namespace curepro {

struct Macro {
  std::optional<Strings> parameters;
  Strings body;

  bool operator==(const Macro&) const = default;
};

/// The name and the macro in what follows #define.
std::pair<std::string, Macro> parse_define(std::string_view text);

/// The macros that are known in a build by nvcc. It starts with the version macros of CUDA, CCCL,
/// Kokkos and Eigen. Any other name may or may not be defined.
class Macros {
 public:
  Macros();

  /// Leaves CUDA's and CCCL's own as they are.
  void define(const std::string& name, Macro macro);
  /// Whether a name stands for something that depends on a version.
  bool is_version(const std::string& name) const;
  /// What follows #if. Throws Error.
  Expression condition(std::string_view text) const;

 private:
  void expand(const Strings& tokens, Strings& active, Strings& out) const;
  std::string is_defined(const std::string& name) const;

  std::map<std::string, Macro> known_;
};

}  // namespace curepro
