#pragma once

#include "workflow/engine/machine.hpp"

namespace curepro {

/// Lists the toolkit, the parts or the compilers of the Python environment at `place`, and appends
/// each to `added`. `host` may be empty. Throws Error, but not before it has listed all that it
/// can.
void add_toolchains_at(const fs::path& place, const std::string& host, LocalMachine& machine,
                       Toolkits& added);

}  // namespace curepro
