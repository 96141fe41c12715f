#pragma once

#include "cli/command.hpp"
#include "judge/judge.hpp"

namespace curepro {

/// The options that decide what fails.
struct VerdictOptions {
  bool strict = false;
  Strings fail_on;

  void add_to(Command& command);
  FailPolicy policy() const;
};

/// A cell that is skipped or inconclusive is accepted, unless `policy` or --require says otherwise.
Coverage coverage_of(const Records& records, const FailPolicy& policy);

}  // namespace curepro
