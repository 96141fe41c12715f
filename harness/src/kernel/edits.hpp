#pragma once

#include <functional>

#include "kernel/kernel.hpp"

namespace curepro::kernel {

/// One simplification. It moves no statement, so that several can be made before tidied().
struct Edit {
  size_t place;  ///< two edits of one place exclude each other
  std::function<void(Kernel&)> apply;
};
using Edits = std::vector<Edit>;

/// Proposes edits for a kernel that fails in `thread`. Not all of them give a sound kernel.
using Pass = Edits (*)(const Kernel& kernel, int thread);

/// The structure alone is half the work, and often enough to recognise a bug. `cuts` changes no
/// operation and no constant, so what is left is a part of what was there.
enum class Depth { cuts, structure, details };

/// Those that are likely to gain the most first.
std::vector<Pass> shrinking_passes(Depth depth);

constexpr uint64_t statement_complexity = 1'000'000;
/// Every edit that is kept lowers it.
uint64_t complexity_of(const Kernel& kernel);

}  // namespace curepro::kernel
