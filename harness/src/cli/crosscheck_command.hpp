#pragma once

#include "cli/matrix_options.hpp"
#include "workflow/crosscheck/command_ptx.hpp"

namespace curepro {

/// The part of `crosscheck` that runs the user's own build and tests.
struct CommandCheckOptions {
  Strings command;
  std::string against;
  std::string timeout;
  int repeat = 0;
  Strings accepted;  ///< what --accept names, which `add_to` does not add

  void add_to(Command& parent);
};

/// Runs the command with its own ptxas and with a reference, reports, and returns the exit status.
/// It writes `sarif` unless `check_slices` finds something.
ExitStatus crosscheck_command(const CommandCheckOptions& given, MatrixOptions& matrix,
                              const OutputFile& sarif, const SliceCheck& check_slices);

}  // namespace curepro
