#pragma once

#include "util/notify.hpp"
#include "workflow/audit/report.hpp"

namespace curepro {

/// Holds the detectors of the `known` rows against the files at `paths`, which are taken as one
/// program. `cuda` takes the place of the toolkit that they tell. It needs no toolkit.
AuditReport audit(const Strings& paths, const std::optional<Version>& cuda, const Subjects& known,
                  const Notify& notify);

}  // namespace curepro
