#pragma once

#include "workflow/crosscheck/ptx_store.hpp"

namespace curepro {

/// What ptxas has to show before a unit is taken.
struct PtxTrial {
  PtxUnit unit;
  Strings options;  ///< all that its ptxas was given
  /// Its .target, if it has to be checked for damage. The reader of PTX knows no opcodes, so it
  /// would take a damaged one for one that it lacks.
  std::string target;
  /// Why this may not be its ptxas. The doubt goes if that makes the same code as `cubin` has.
  std::string doubt;
  fs::path cubin;
};

/// Adds the unit to the store, or a problem of its input, or both.
void try_ptx(const PtxTrial& trial, PtxStore& store);

}  // namespace curepro
