#pragma once

#include <functional>
#include <optional>

#include "kernel/edits.hpp"

namespace curepro::kernel {

/// Tries kernels together. For each that still fails it gives a thread in which it does.
using FailureTest = std::function<std::vector<std::optional<int>>(const Kernels&)>;

/// What a shrinking may spend.
struct Effort {
  size_t at_once = 160;
  size_t in_all = 3000;
  Depth depth = Depth::structure;
};

/// Whether it keeps the rules, and has a defined result in every thread.
bool is_sound(const Kernel& kernel);

/// What computes one output.
Kernel slice_for(const Kernel& kernel, size_t output);

/// The simplest kernel found that fails, as `kernel` does in `thread`. The test sees sound ones
/// only.
Kernel shrunk(Kernel kernel, int thread, const FailureTest& test, Effort effort);

/// The sound kernels that are one step simpler, the most alike first.
Kernels neighbours_of(const Kernel& kernel, int thread);

/// The same code with fewer threads or fewer different inputs, the plainest first.
Kernels with_plainer_inputs(const Kernel& kernel, const std::vector<int>& failing_threads);

/// The same operations as C++, with as little inline PTX as may do first.
Kernels cpp_forms_of(const Kernel& kernel);
/// Nothing, if PTX lacks one of them.
std::optional<Kernel> ptx_form_of(Kernel kernel);

/// Other ways to write the same: with every constant loaded from memory, so that nothing can be
/// folded, and with branches for predicates.
Kernels equivalents_of(const Kernel& kernel);

}  // namespace curepro::kernel
