#pragma once

#include "kernel/evaluate.hpp"
#include "kernel/slice/slice.hpp"

namespace curepro::kernel {

// A slice is built once and launched many times. Each launch is a round, with inputs of its own
// that depend only on the slice and on the round's number.

int rounds_of(const Slice& slice);
/// The slice's kernel, with the inputs of that round.
Kernel round_of(const Slice& slice, int number);

/// The true results of a round, in which some threads may have none.
struct RoundTruth {
  explicit RoundTruth(const Kernel& round);

  /// Only in the threads that have a true result.
  std::vector<Mismatch> mismatches_of(const Kernel& round, const Results& got) const;

  Results want;
  Threads undefined;
  Threads storing;  ///< those that are defined and get to the output
};

/// Whether enough of its inputs get to its output with a defined result.
bool is_exercised(const Slice& slice);

/// Kernels that do as the round does in `thread`, and are defined in every thread. The most alike
/// is first.
Kernels defined_forms_of(const Kernel& round, int thread);

}  // namespace curepro::kernel
