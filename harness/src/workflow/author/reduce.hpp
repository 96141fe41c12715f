#pragma once

#include "workflow/engine/matrix.hpp"

namespace curepro {

/// What has to stay true of every candidate.
struct ReduceGoal {
  Subject subject;
  ToolkitPtr bad;
  ToolkitPtr good;  ///< null where no toolkit is correct; the controls then hold the code to sense
  const Symptom* symptom;
};

struct Reduction {
  size_t bytes_before = 0;
  size_t bytes_after = 0;
  Strings dropped_flags;
  size_t candidates = 0;  ///< how many were built
  bool ran_out_of_time = false;
  fs::path backup;  ///< empty if nothing changed
  Strings no_longer_measured;
  Strings checkers;       ///< that have watched its programs run
  std::string objection;  ///< why it was not tried at all
};

/// Chooses among `toolkits` by measuring. Throws Error if none shows the bug, or if the sources
/// lie behind a link to a folder.
ReduceGoal find_reduce_goal(Context& context, const Subject& subject, const Toolkits& toolkits);
/// Shrinks the subject's sources for at most `seconds` (0: to the end). The folder changes only
/// once the result has been verified.
Reduction reduce_case(Context& context, const ReduceGoal& goal, const Toolkits& toolkits,
                      double seconds);

}  // namespace curepro
