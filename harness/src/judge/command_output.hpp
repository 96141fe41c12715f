#pragma once

#include <map>

#include "util/text.hpp"

namespace curepro {

/// What a command printed, without what says nothing of its results: timings, addresses, progress
/// and the messages of ptxas.
struct CommandOutput {
  /// The lines that differ only in their numbers.
  struct Group {
    Strings lines;                 ///< sorted
    std::vector<Strings> columns;  ///< the first number of each line, the second... each sorted

    bool operator==(const Group&) const = default;
  };
  std::map<std::string, Group> groups;  ///< by what their lines have in common
  std::string order;                    ///< a hash of all lines as they came

  bool operator==(const CommandOutput&) const = default;
};

CommandOutput read_output(std::string_view printed);

/// Whether two columns differ by no more than rounding may. ptxas is free to fuse a multiplication
/// with an addition, and does so only when it optimises.
bool differ_by_rounding(const Strings& one, const Strings& other);

}  // namespace curepro
