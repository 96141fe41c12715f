#pragma once

#include "util/text.hpp"

namespace curepro {

/// A line of a source, with its continuations joined and its comments taken out.
struct SourceLine {
  int number = 0;
  std::string directive;  ///< "if", "define"; empty for ordinary code
  std::string text;       ///< what follows the directive, or the whole line
};

/// Blank lines are left out. #ifdef and #ifndef come as the #if that they stand for.
std::vector<SourceLine> source_lines(std::string_view source);

/// The end of the string or character literal that starts at `at`; that of its line at the latest.
size_t literal_end(std::string_view source, size_t at);

/// The if(), elseif(), else() and endif() of a CMake file, as the directives that they are like.
/// Each condition stays as it is written.
std::vector<SourceLine> cmake_branches(std::string_view source);

/// A CMake condition in the preprocessor's terms, with the variables of Expression. `of_nvcc` says
/// that Kokkos's compiler is known to be nvcc there.
std::string cmake_condition(std::string_view text, bool of_nvcc);

}  // namespace curepro
