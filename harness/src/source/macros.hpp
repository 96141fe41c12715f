#pragma once

#include <map>
#include <set>

#include "source/expression.hpp"

namespace curepro {

/// What a name stands for in a condition.
struct Macro {
  std::optional<Strings> parameters;
  Strings body;
  std::string if_defined = "1";  ///< what defined() gives for it: a number or a Fact
  std::string doubt;             ///< why it may stand for something else

  static Macro undefined() { return {.body = {"0"}, .if_defined = "0"}; }
  bool operator==(const Macro&) const = default;
};

/// The name and the macro in what follows #define or #undef.
std::pair<std::string, Macro> parse_define(std::string_view text);

/// The known macros that nvcc, CUDA's headers or CCCL's define.
const std::set<std::string>& toolkit_macros();
/// Whether it is a version macro that curepro knows, or is named as a version of CUDA is.
bool is_version_name(const std::string& name);

/// What follows an #if, with its macros expanded.
struct Expanded {
  Expression expression;
  std::string doubt;  ///< that of the first macro in it that has one
};

/// Some macros, on top of others. At the bottom are the version macros of CUDA, CCCL, Kokkos and
/// Eigen. Any other name may or may not be defined.
class Macros {
 public:
  /// `outer` is not copied, and has to last.
  explicit Macros(const Macros* outer = nullptr) : outer_(outer) {}

  void define(const std::string& name, Macro macro) { own_[name] = std::move(macro); }
  /// Null if it is not known.
  const Macro* find(const std::string& name) const;
  /// Throws Error.
  Expanded condition(std::string_view text) const;
  /// `unknown` also for a condition that cannot be read.
  Truth truth(std::string_view text, const Facts& facts) const;

 private:
  const Macros* outer_;
  std::map<std::string, Macro> own_;
};

}  // namespace curepro
