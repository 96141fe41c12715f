#pragma once

#include "util/coverage.hpp"
#include "workflow/crosscheck/miscompile.hpp"
#include "workflow/crosscheck/slice_places.hpp"
#include "workflow/engine/context.hpp"

namespace curepro {

/// A miscompile in one place of the user's code.
struct CrosscheckFinding {
  size_t miscompile = 0;
  size_t input = 0;
  SlicePlace place;
  bool accepted = false;
};

/// The units that share a ptxas, an architecture and flags.
struct CrosscheckTally {
  std::string toolchain;
  std::string arch;
  Strings flags;
  std::string gpu;  ///< empty if nothing was run
  SliceCounts counts;
};

struct CrosscheckReport {
  std::vector<CheckedInput> inputs;
  std::vector<CrosscheckTally> tallies;
  std::vector<Miscompile> miscompiles;
  std::vector<CrosscheckFinding> findings;

  Coverage coverage() const;
};

struct CrosscheckSetting {
  std::vector<Gpu> gpus;  ///< with none, the slices are only built, and nothing is judged
  Toolkits others;        ///< to try a wrong slice with
  KnownCauses known;
  Strings accepted_cases;
  fs::path cache;            ///< none, if empty
  bool wants_cases = false;  ///< which are C++, and so take nvcc
  std::function<void(const std::string& function, const Slice&)> on_distinct;
};

/// What the suite expects of these units' toolkits, and of the `others`, for their architectures.
KnownCauses known_causes_for(const Subjects& suite, const std::vector<PtxUnit>& units,
                             const Toolkits& others);

CrosscheckReport crosscheck(Context& context, Bench& bench, PtxInputs given,
                            const CrosscheckSetting& setting);

}  // namespace curepro
