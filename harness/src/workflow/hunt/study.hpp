#pragma once

#include "judge/fit_range.hpp"
#include "kernel/diagnose.hpp"
#include "workflow/hunt/finding.hpp"

namespace curepro {

/// A kernel that fails, and how.
struct Specimen {
  Kernel kernel;
  Attempt attempt;
};

/// All that is measured of a shrunk kernel, from which its case is written.
struct Study {
  HuntFinding finding;
  Specimen specimen;
  Kernel source;             ///< as C++
  bool source_fails = true;  ///< false if only its PTX was seen to
  std::optional<kernel::Diagnosis> diagnosis;
  std::optional<Specimen> control;  ///< a like kernel that is right, where no flag helps
  std::vector<Sight> sights;
  std::string family;
  Strings ptxas_flags;
  std::string cause_in_slice;  ///< before it was shrunk; empty unless it is from real code
};

/// Fills in the finding's code, symptom, name and files.
void write_up(Study& study);

}  // namespace curepro
