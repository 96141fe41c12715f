#pragma once

#include "model/relative.hpp"
#include "model/setup.hpp"
#include "model/version.hpp"
#include "util/names.hpp"

namespace curepro {

/// `unknown` is never counted as either of the others.
enum class Finding { correct, bug, unknown };

template <>
struct Names<Finding> {
  static constexpr std::array all{"correct", "bug", "unknown"};
};

/// Why a finding is `unknown`.
enum class Lack {
  verdict,  ///< it was tried, and that told nothing
  toolkit,  ///< the release, or a host compiler for it, cannot be had
  purpose   ///< the case or the command says that it is not for this release
};

struct Evidence {
  Finding finding = Finding::unknown;
  std::string text;
  Setup setup;
  std::string command;     ///< the nvcc calls that show a bug
  int clean_runs = 0;      ///< of a program that was correct; 0 where a build decided
  bool confirmed = false;  ///< of a command: it has run as often as a transition takes
  std::string output;      ///< of the step that shows a bug
  Lack lack = Lack::verdict;
};

/// One toolkit or release on the line from old to new.
struct Stop {
  CudaVersion version;
  std::string toolchain;  ///< empty until it has been tried
  bool predicted_bug = false;
  std::optional<Evidence> evidence;  ///< none: not probed

  bool judged() const { return evidence && evidence->finding != Finding::unknown; }
};
using History = std::vector<Stop>;

/// What came of putting some parts of one toolkit into another.
struct Mix {
  std::string base;
  std::string donor;
  Strings parts;
  Evidence evidence;
};

/// The sources that make a command fail when they alone are compiled with the bad toolkit.
struct Culprits {
  Strings files;
  size_t sources = 0;  ///< all that nvcc compiles
  size_t probes = 0;
  Strings notes;
  std::string new_command;  ///< that makes a case of them
};

/// Two stops that were judged differently, with none judged between them.
struct Transition {
  size_t from;
  size_t to;
  Strings blame;
  std::vector<Mix> mixes;
  std::string blame_note;  ///< why there is no blame, or why it may not be the smallest
  std::optional<Culprits> culprits;
  Relatives relatives;  ///< where a case's bug goes: those that the first correct stop still has
};

struct Bisection {
  History history;
  std::vector<Transition> transitions;
  Strings tests;  ///< of a command: those that it is about
};

}  // namespace curepro
