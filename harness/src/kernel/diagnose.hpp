#pragma once

#include "kernel/evaluate.hpp"

namespace curepro::kernel {

/// One mistake in one operation that would give exactly the wrong results in every thread, or one
/// limit that all the wrong threads reach.
struct Diagnosis {
  /// The mistake and the kind of operation beside it, such as "neg lost before min-max". It is the
  /// same for most kernels that meet one bug, and names no width, constant or variable.
  std::string cause;
  std::string sentence;    ///< about this kernel
  Strings aliases;         ///< what the cause may be called once the kernel is shrunk
  bool is_telling = true;  ///< false for one that fits much else, as a folded condition does
};

/// All that fit, the most telling first.
std::vector<Diagnosis> diagnoses_of(const Kernel& kernel, const Results& got);

/// The kinds of operation that stand out in a shrunk kernel, such as "min-max with neg".
std::string kinds_in(const Kernel& kernel);

}  // namespace curepro::kernel
