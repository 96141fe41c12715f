#pragma once

#include "workflow/upgrade/row_evidence.hpp"

namespace curepro {

/// One cell on the old toolkit, and on the new one.
struct CellEnds {
  CellRequest from;
  CellRequest to;
};

/// The one comparison of two toolkits: a SetupChange for each setup that has a standing on either,
/// and never none. A standing is paired with one of its own setup wherever there is one.
std::vector<SetupChange> compare_standings(const RowEvidence& evidence, const CellEnds& ends,
                                           const Standings& before, const Standings& after);

}  // namespace curepro
