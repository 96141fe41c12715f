#pragma once

#include "compiler/nvcc_command.hpp"
#include "suite/case_reader.hpp"

namespace curepro {

inline constexpr Limits limits_for_real_code{.seconds = 1800, .memory = 16 * GiB, .output = MiB};

/// A case with no symptoms that builds the sources where they are. `timeout` is the time limit of
/// each step, in seconds.
Subject case_in_place(const std::string& name, const NvccCommand& command, bool gpu,
                      std::optional<double> timeout);

/// The subject of a copy of its case, with another build.
Subject with_build(const Subject& subject, const std::function<void(Build&)>& change);
inline Subject with_figures(const Subject& subject) {
  return with_build(subject, [](Build& build) { build.has_figures = true; });
}

/// The same for an entry of a user's build. `program_hash` is that of its compiler or wrapper.
Subject case_of_entry(const BuildEntry& entry, const std::string& program_hash);

}  // namespace curepro
