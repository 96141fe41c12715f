#pragma once

#include "workflow/audit/audit_inputs.hpp"

namespace curepro {

/// Makes an input of each entry of a compile database, which lies in `folder`. Throws Error if
/// `text` is none.
void read_database(std::string_view text, const AuditedFile& database, const fs::path& folder,
                   const OnInput& use);

}  // namespace curepro
