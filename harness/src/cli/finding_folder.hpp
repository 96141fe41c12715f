#pragma once

#include <string>

namespace curepro {

/// Makes the folder that -o names, if it names one. Throws Error if no case can be written there,
/// which is better known before an hour of work.
void prepare_finding_folder(const std::string& folder);

}  // namespace curepro
