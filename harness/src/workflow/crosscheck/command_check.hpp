#pragma once

#include "judge/command_difference.hpp"
#include "workflow/crosscheck/command_swap.hpp"

namespace curepro {

/// What came of running a command with its own ptxas and with a reference.
struct CommandComparison {
  std::string unjudged;  ///< why nothing is; then all else is empty
  Strings assemblers;    ///< its own, for people
  Strings swapped;       ///< the sources and JIT kernels
  int own_runs = 0;
  int reference_runs = 0;
  std::vector<TraitVerdict> verdicts;
  std::vector<Coverage::Gap> gaps;  ///< code that the swap did not reach

  /// Of a difference: sets of `swapped`, each of which shows it when it alone keeps its own ptxas.
  std::vector<Strings> culprits;
  std::string narrowing_note;          ///< why there are none, or may be more
  std::vector<AssembledPtx> suspects;  ///< the PTX of those, or else of all

  std::vector<TraitVerdict> differences() const;
};

/// Runs the command until the answer is sure, and narrows a difference.
CommandComparison check_command(const CommandCheck& check, const RunSwapped& run,
                                const Notify& notify);

/// One result for its exit status, and one for its output or for each test. `accepted` has names of
/// tests and sources, and "output".
Coverage coverage_of(const CommandComparison& result, const Strings& accepted);

}  // namespace curepro
