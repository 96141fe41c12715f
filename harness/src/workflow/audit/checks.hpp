#pragma once

#include "binary/compiled_file.hpp"
#include "source/source_reader.hpp"

namespace curepro {

// The named checks of detectors.

/// A bug's trigger that takes several units.
struct Hazard {
  std::vector<size_t> places;  ///< of the files, among those that were checked
  std::string why;
  bool is_doubtful = false;
};

/// Whether `lambda_hazards` needs the symbol.
bool is_of_lambda(std::string_view symbol);

/// Extended lambdas whose function pointers exist once for each unit, while the code that reads
/// them exists fewer times, in files that may end up in one process.
std::vector<Hazard> lambda_hazards(const std::vector<CompiledFile>& files);

/// Units that use Thrust, have different lists of architectures, and are or will be linked into one
/// file.
std::vector<Hazard> thrust_hazards(const std::vector<CompiledFile>& files);

/// One unit that uses Thrust.
struct ThrustUse {
  size_t place = 0;
  std::set<std::string> arch_list;  ///< what __CUDA_ARCH_LIST__ is made of
  bool defines_main = false;
  bool is_for_library = false;
};
std::optional<ThrustUse> thrust_use(size_t place, const CudaCall& call,
                                    const std::vector<Version>& toolkits, SourceReader& sources);

/// Compile commands do not show the link, so it is doubtful if only one is for a library.
std::optional<Hazard> thrust_hazard(const std::vector<ThrustUse>& compiles);

}  // namespace curepro
