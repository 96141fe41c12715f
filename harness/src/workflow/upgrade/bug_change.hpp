#pragma once

#include "model/case.hpp"
#include "model/history.hpp"
#include "model/shift.hpp"

namespace curepro {

/// What is known of one row of the matrix on one toolkit.
struct Standing : Evidence {
  bool measured = false;  ///< if not, the case's range only predicts it
};

struct BugChange {
  std::string name;
  std::string title;
  std::string setup;  ///< what tells this one from the row's other setups
  Standing from;
  Standing to;
  Shift shift = Shift::absent;
  Kind kind = Kind::compiler_bug;
  std::optional<Impact> impact;
  Strings also_differs;  ///< what else changes between the two measurements, beside the toolkit
  Strings droppable;     ///< workarounds that are measured to be needless afterwards
  std::string why_keep;  ///< for a bug that goes and has none
  bool accepted = false;
};

}  // namespace curepro
