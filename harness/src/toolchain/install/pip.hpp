#pragma once

#include "util/files.hpp"
#include "util/notify.hpp"

namespace curepro {

/// Unpacks these requirements into `folder`, without their dependencies. Throws Error.
void install_wheels(const Strings& wheels, const fs::path& folder, const std::string& what,
                    const Notify& notify);

}  // namespace curepro
