#pragma once

#include "workflow/crosscheck/crosscheck.hpp"

namespace curepro {

/// A file that runs by itself on a GPU machine. It holds the PTX, each ptxas, and what `setting`
/// says of known and accepted cases. Throws Error if the PTX is too large for one.
std::string crosscheck_pack_of(const PtxInputs& given, const CrosscheckSetting& setting);

/// Writes the PTX and the compilers into `folder`. Throws Error if it is no such pack.
PtxInputs open_crosscheck_pack(const fs::path& file, const fs::path& folder,
                               CrosscheckSetting& setting);

}  // namespace curepro
