#pragma once

#include "model/record.hpp"
#include "suite/editor.hpp"

namespace curepro {

/// What became of one case's records.
struct CaseUpdate {
  Strings problems;  ///< what keeps the case from agreeing with them
  Strings gaps;      ///< each cell that was not measured, and could have moved a range
  bool any_measured = false;
  bool any_broken = false;
};

/// Makes the case say what the records show: ranges, `measured` and rates. A range that agrees with
/// every build stays as written, and builds that were measured before keep what they had. No range
/// moves over a build that is not measured, and is in `installed` or has a record.
/// A GPU case that has never run takes the failures of its program as its symptoms.
CaseUpdate update_case(const std::shared_ptr<const Case>& owner, const Records& records,
                       CaseEditor& editor, const std::vector<Version>& installed = {});

}  // namespace curepro
