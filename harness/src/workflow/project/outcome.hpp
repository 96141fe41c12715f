#pragma once

#include "model/diagnostic.hpp"
#include "model/figures.hpp"
#include "model/relative.hpp"
#include "model/shift.hpp"

namespace curepro {

enum class BuildState { unjudged, builds, fails };
template <>
struct Names<BuildState> {
  static constexpr std::array all{"unjudged", "builds", "fails"};
};

/// What an upgrade does to the tests of a command, by name.
struct SuiteChanges {
  size_t passing = 0;  ///< afterwards, and they never failed
  Strings broken;
  Strings mended;
  Strings old;     ///< they failed before, and still do not pass
  Strings flaky;   ///< they fail now and then with both toolkits
  Strings untold;  ///< they ran with one toolkit only, or fail too seldom to tell
};

/// What an upgrade does to one entry of a compile database, or to a whole command.
struct FileOutcome {
  std::string file;   ///< empty for a command
  std::string setup;  ///< where several host compilers or architectures are tried
  BuildState from = BuildState::unjudged;
  BuildState to = BuildState::unjudged;
  std::string reason;  ///< why it is unjudged
  Diagnostics old_errors;
  Diagnostics errors;
  Diagnostics new_warnings;
  Strings notes;                       ///< what was not done as the entry says
  std::optional<Figures> old_figures;  ///< where they are asked for, and it builds
  std::optional<Figures> figures;
  bool accepted = false;
  std::optional<SuiteChanges> tests;  ///< of a command that is judged test by test

  bool judged() const { return from != BuildState::unjudged && to != BuildState::unjudged; }
  bool passes() const { return accepted || (judged() && to == BuildState::builds); }
};

/// One cause, in all the files that meet it.
struct FailureGroup {
  Shift shift = Shift::comes;
  Severity severity = Severity::error;
  std::string symptom;
  Strings files;
  Strings also;    ///< messages that follow from it or, for a warning, are of its kind
  Strings places;  ///< where the compiler points
  Strings cases;
  Strings possible_cases;  ///< other causes fail alike
  std::string bisect_command;
  bool accepted = false;
  Relatives relatives;  ///< of the `cases` of a failure that goes: those that are there afterwards
};

struct ProjectChanges {
  std::optional<size_t> entries;     ///< nothing for a command
  size_t unlisted = 0;               ///< the last of `files`, which no entry compiles
  std::vector<FileOutcome> files;    ///< those of the entries that use CUDA, or may
  std::vector<FailureGroup> groups;  ///< the worst first
};

}  // namespace curepro
