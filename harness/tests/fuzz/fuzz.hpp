#pragma once

#include <cstdlib>
#include <optional>
#include <string>

#include "util/error.hpp"

namespace curepro {

/// Each target defines this. Any exception that leaves it is a finding, as a crash is.
void fuzz_one(const std::string& input);

/// What `parse` returns, or nothing if it refuses its input with an Error, which is a right answer.
template <class Parse>
auto unless_refused(Parse parse) -> std::optional<decltype(parse())> {
  try {
    return parse();
  } catch (const Error&) {
    return std::nullopt;
  }
}

inline void require_that(bool holds) {
  if (!holds) std::abort();
}

}  // namespace curepro
