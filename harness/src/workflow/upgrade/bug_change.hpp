#pragma once

#include "model/case.hpp"
#include "model/history.hpp"
#include "model/relative.hpp"
#include "model/shift.hpp"

namespace curepro {

/// What is known of one row of the matrix on one toolkit, in one setup.
struct Standing : Evidence {
  bool measured = false;  ///< if not, the case's range only predicts it
  Strings symptoms;       ///< the one that was seen, or those that may be
};

/// What an upgrade does to one row in one setup.
struct SetupChange {
  Standing from;
  Standing to;
  Shift shift = Shift::absent;
  Strings also_differs;  ///< what else changes between the two measurements, beside the toolkit
};

/// The worst SetupChange of one cell that the user asked about.
struct BugChange : SetupChange {
  Subject row;
  std::string setup;         ///< what tells this one from the row's other setups
  std::string left_out;      ///< why it could not be told, though it matters
  std::string skipped_here;  ///< why this machine could not measure it, as it was asked to
  Strings droppable;         ///< workarounds that are measured to be needless afterwards
  std::string why_keep;      ///< for a bug that goes and has none
  bool accepted = false;
  Relatives relatives;  ///< of a bug that goes: those that are there afterwards

  /// A bug comes, or the row was tried afterwards and ended in neither its bug nor success.
  bool fails() const { return shift == Shift::comes || (shift == Shift::unknown && to.measured); }
};
using BugChanges = std::vector<BugChange>;

}  // namespace curepro
