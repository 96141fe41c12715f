#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "model/range.hpp"
#include "util/text.hpp"

namespace curepro {

/// The versions of one build. A third number may be missing.
struct VersionPoint {
  std::optional<Version> nvcc;
  std::optional<Version> cccl;

  bool operator==(const VersionPoint&) const = default;
};

/// The least and the most that an integer may be. By default it may be anything.
struct Span {
  int64_t low = INT64_MIN;
  int64_t high = INT64_MAX;

  static Span exactly(int64_t number) { return {number, number}; }
  bool is_exact() const { return low == high; }
  bool is_bounded() const { return low != INT64_MIN; }
  /// Whether it is other than 0.
  Truth truth() const;
};

/// What a condition can ask about a build. In an expression, each is its name here after two
/// underscores, as in `__cuda_major`. Those up to `some_version` are about versions.
enum class Fact {
  cuda_major,
  cuda_minor,
  cuda_build,
  cccl_major,
  cccl_minor,
  cccl_patch,
  has_cccl_macros,  ///< CCCL_VERSION and its like, which are younger than Thrust's and CUB's
  some_version,     ///< one that cannot be worked out
  is_nvcc,
  uses_cuda,  ///< CUDA is switched on, and the headers that define the version macros are included
  none
};

/// What is known of one build, or of many at once.
class Facts {
 public:
  Facts() = default;
  /// Nothing is known of `is_nvcc` and `uses_cuda`.
  explicit Facts(const VersionPoint& point);

  Span operator[](Fact fact) const { return spans_[static_cast<size_t>(fact)]; }
  Facts with(Fact fact, Span span) const;

 private:
  std::array<Span, static_cast<size_t>(Fact::none) + 1> spans_;
};

/// An integer expression of the preprocessor, in which a name that is not known may be anything.
struct Expression {
  std::string token;  ///< an operator, a number or a name
  std::vector<Expression> operands;
  Fact fact = Fact::none;

  /// It holds every value that the expression can have with these facts, and perhaps more.
  Span value(const Facts& facts) const;
  Truth truth(const Facts& facts) const { return value(facts).truth(); }

  /// Whether it has one of the facts from `first` to `last`.
  bool uses(Fact first, Fact last) const;
  bool uses(Fact one) const { return uses(one, one); }
  bool uses_version() const { return uses(Fact::cuda_major, Fact::some_version); }
  bool uses_cccl() const { return uses(Fact::cccl_major, Fact::has_cccl_macros); }

  /// &&, || or !.
  bool is_logical() const { return token == "&&" || token == "||" || token == "!"; }
  bool is_comparison() const;
};

/// Of tokens in which no macro is left. Throws Error.
Expression parse_expression(const Strings& tokens);

}  // namespace curepro
