#pragma once

#include "kernel/evaluate.hpp"

namespace curepro::kernel {

/// One mistake in one operation that would give exactly the wrong results in every thread, or a
/// limit of one operation that exactly the wrong threads reach.
struct Diagnosis {
  /// The mistake and the kinds of operation around it, such as "neg lost before min-max". It is the
  /// same for most kernels that meet one bug, and names no width, constant or variable.
  std::string cause;
  std::string sentence;    ///< about this kernel
  bool is_telling = true;  ///< false for a constant or a step of one, which fit much else
};

/// All that fit, the most telling first.
std::vector<Diagnosis> diagnoses_of(const Kernel& kernel, const Results& got);

/// The kinds of operation that stand out in a shrunk kernel, for a failure that has no diagnosis.
std::string outline_of(const Kernel& kernel);

}  // namespace curepro::kernel
