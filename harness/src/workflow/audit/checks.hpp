#pragma once

#include "binary/compiled_file.hpp"
#include "source/source_reader.hpp"

namespace curepro {

// The named checks of detectors.

struct Hazard {
  Strings files;
  std::string why;
  bool is_doubtful = false;
};

/// Each set of the files that may end up in one process. Objects are never in a set with what may
/// have been linked from them, and a copy of a file is left out.
std::vector<std::vector<const CompiledFile*>> programs_among(
    const std::vector<CompiledFile>& files);

/// Whether `lambda_hazard` needs the symbol.
bool is_of_lambda(std::string_view symbol);

/// An extended lambda whose function pointers exist once for each unit, while the code that reads
/// them exists fewer times.
std::optional<Hazard> lambda_hazard(const std::vector<const CompiledFile*>& program);

/// Units that use Thrust, were built for different architectures, and are or will be linked into
/// one file. Compile commands do not show the link, so it is doubtful if only one is for a library.
std::optional<Hazard> thrust_hazard(const std::vector<const CompiledFile*>& program);
std::optional<Hazard> thrust_hazard(const std::vector<CudaCall>& calls, const VersionPoint& version,
                                    SourceReader& sources);

/// The numbers of its architectures, for machine code and PTX alike.
std::set<std::string> arch_numbers(const DeviceUnit& unit);

}  // namespace curepro
