#pragma once

#include "workflow/engine/known_records.hpp"

namespace curepro {

using MeasureCells = std::function<Records(const CellRequests&)>;

/// The records of all the requests: the earlier ones of each cell that those finish, and what
/// `measure` gives for the rest.
Records resume(Context& context, const CellRequests& requests, Records earlier,
               const SetupHere& setup_here, const MeasureCells& measure);

}  // namespace curepro
