#pragma once

#include "source/cmake_variables.hpp"
#include "source/expression.hpp"

namespace curepro {

/// The arguments of an if() or elseif(), grouped as CMake groups them.
class CMakeCondition {
 public:
  /// Throws Error.
  explicit CMakeCondition(std::string_view arguments);

  /// Whether the CUDA compiler is nvcc where this condition is true, or false, given what was
  /// known of that before.
  Truth nvcc_where(bool holds, Truth before) const { return nvcc_where(whole_, holds, before); }
  /// In the preprocessor's terms, with a version as major * 1000000 + minor * 1000 + build.
  /// Throws Error.
  Expression expression(const CMakeVariables& variables, Truth is_nvcc) const;

 private:
  /// AND, OR or NOT with its operands, or else the words of one test.
  struct Part {
    CMakeWords words;
    std::vector<Part> operands;

    bool is(std::string_view keyword) const {
      return operands.empty() && words.size() == 1 && words[0].is(keyword);
    }
  };

  static Part grouped(const CMakeWords& words, size_t& at);
  static Truth nvcc_where(const Part& part, bool holds, Truth before);
  static std::string translated(const Part& part, const CMakeVariables& variables, Truth is_nvcc);

  Part whole_;
};

}  // namespace curepro
