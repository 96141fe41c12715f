#pragma once

#include <set>

#include "compiler/nvcc_command.hpp"
#include "workflow/engine/context.hpp"

namespace curepro {

/// A command made self-contained: its sources and the project's headers that they include, and
/// the same command with paths relative to them.
struct CollectedSources {
  Files files;
  NvccCommand command;
};

/// Each toolkit is asked what the sources include, since that may depend on the version.
CollectedSources collect_sources(Context& context, const NvccCommand& command,
                                 const Toolkits& toolkits);

/// The same, where the sources and the headers that they include are known.
CollectedSources collect_known_sources(const NvccCommand& command, const std::set<fs::path>& named);

}  // namespace curepro
