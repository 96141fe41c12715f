#pragma once

#include "execute/command_run.hpp"
#include "model/history.hpp"
#include "util/pattern.hpp"

namespace curepro {

/// Which failure of a command the user means.
struct CommandRules {
  std::optional<Pattern> pattern;  ///< a failure without it is another one
  bool hang_is_bug = false;
};

/// What the runs before this one have shown.
struct EarlierRuns {
  /// One of them built with this toolkit, so that this one may have nothing left to compile.
  bool built = false;
  /// A file that another toolkit has left, whose source this one has never compiled.
  fs::path not_rebuilt;
  /// For a mix, how whole toolkits have failed. With no pattern, it has to fail as one of them did.
  std::optional<Strings> failures;
};

/// What one run of a command says of its toolkit.
struct CommandVerdict {
  Evidence evidence;
  bool used_toolkit = false;  ///< and no other CUDA, nor an earlier build
  std::string failure;        ///< equal for runs that fail alike
  /// A library that the toolkit lacks. With it, another run may be judged.
  std::optional<std::pair<std::string, Extent>> wanted;
};

/// The one judge of a user's command. It touches nothing.
CommandVerdict judge_command(const CommandRun& run, const CudaLibraries& libraries,
                             const CommandRules& rules, const EarlierRuns& earlier = {});

}  // namespace curepro
