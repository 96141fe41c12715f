#pragma once

#include <cstdint>
#include <optional>

#include "model/version.hpp"
#include "util/text.hpp"

namespace curepro {

/// The numbers that a version test can ask about.
struct VersionPoint {
  std::optional<Version> nvcc;
  std::optional<Version> cccl;
};

/// An integer expression of the preprocessor, in which a name that is not known stays unknown.
/// `$major`, `$minor` and `$build` are nvcc's numbers, `$cccl_major` and so on are CCCL's, and
/// `$other` is a version that cannot be worked out.
struct Expression {
  std::string token;  ///< an operator, a number, a name or a variable
  std::vector<Expression> operands;

  /// Nothing, if it depends on what is not known.
  std::optional<int64_t> value(const VersionPoint& point) const;
  /// Whether it has a variable that starts so.
  bool uses(std::string_view variable = "$") const;
  /// What is left of its &&, || and ! without the unknown operands that test no version.
  std::optional<Expression> version_part() const;
};

/// Splits a line of the preprocessor into names, numbers, literals and operators.
Strings tokens_of(std::string_view text);

/// Throws Error.
Expression parse_expression(const Strings& tokens);

}  // namespace curepro
