#pragma once

#include <map>
#include <optional>

#include "util/names.hpp"

namespace curepro {

/// From the least to the most telling.
enum class TestState { not_run, passes, fails };
template <>
struct Names<TestState> {
  static constexpr std::array all{"is not run", "passes", "fails"};
};

struct TestResult {
  TestState state = TestState::not_run;
  std::string output;  ///< of one that fails: the start of its message, and of what it printed

  bool operator==(const TestResult&) const = default;
};
/// By name, such as "Sort.Descending".
using TestResults = std::map<std::string, TestResult>;

/// The tests in a JUnit file; nothing if it is some other kind of file. Throws Error if it is
/// damaged.
std::optional<TestResults> read_junit(std::string_view xml);

}  // namespace curepro
