#pragma once

#include <map>

#include "util/text.hpp"

namespace curepro {

/// What a command printed, without what says nothing of its results: plain timings and the messages
/// of ptxas.
struct CommandOutput {
  using Columns = std::vector<size_t>;

  /// The lines that differ only in their numbers.
  struct Group {
    Strings lines;                 ///< sorted, with "_" for what is doubtful
    std::vector<Strings> columns;  ///< the first number of each line as they came, the second...
    Columns doubtful;              ///< those that may be timings, addresses or progress

    /// The numbers of a column, from the least.
    Strings sorted(size_t column) const;
    /// What each line has in those columns, as they came.
    Strings rows(const Columns& of) const;
    /// The same in an order of its own, and then the `rounded` numbers that go with each.
    Strings sorted_rows(const Columns& of, const Columns& rounded) const;

    bool operator==(const Group&) const = default;
  };
  std::map<std::string, Group> groups;  ///< by what their lines have in common
  std::vector<size_t> order;            ///< a hash of each line that is not a step of a build

  bool operator==(const CommandOutput&) const = default;
};

CommandOutput read_output(std::string_view printed);

/// What follows the last summary of CTest, GoogleTest or pytest; empty if there is none.
std::string_view after_the_tests(std::string_view printed);

/// Whether two lists of numbers differ by no more than rounding may. ptxas is free to fuse a
/// multiplication with an addition, and does so only when it optimises.
bool differ_by_rounding(const Strings& one, const Strings& other);

}  // namespace curepro
