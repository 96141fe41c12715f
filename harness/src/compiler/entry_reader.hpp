#pragma once

#include "compiler/compile_commands.hpp"
#include "compiler/wrappers.hpp"
#include "model/build_entry.hpp"

namespace curepro {

/// The entry as it can be run with any toolkit, writing nothing beside the user's files. Nothing
/// for one that cannot use CUDA, such as plain Fortran. Throws an Error that says why it cannot be
/// run.
std::optional<BuildEntry> runnable_entry(const DatabaseEntry& entry, Wrappers& wrappers);

/// Flags that are added to an entry, without those that `runnable_entry` would take out for
/// writing a file or hiding a message. Throws Error for an options file that cannot be read.
Strings harmless_flags(const Strings& flags, const fs::path& folder, Reader reader = Reader::nvcc);
/// The same for the variables that hold flags, or name a file to write.
Environment harmless_variables(Environment variables, const fs::path& folder);

/// The entry, built for `arch` in place of the architecture of that `number`, or of all if it is 0.
/// `arch` is added only if no other is left.
BuildEntry with_other_arch(BuildEntry entry, int number, const std::string& arch);

}  // namespace curepro
