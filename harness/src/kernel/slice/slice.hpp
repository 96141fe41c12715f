#pragma once

#include <functional>

#include "kernel/slice/value_graph.hpp"

namespace curepro::kernel {

struct SliceInput {
  Type holds = u32;  ///< a half or a condition is loaded as an integer
  InputRange range;
};

/// One value of a real function with the operations that compute it, as a PTX kernel with one
/// output. Its inputs have no values yet.
struct Slice {
  Kernel kernel;
  std::vector<SliceInput> inputs;
  std::vector<int> instructions;  ///< of the function, by the statements' origins

  /// Equal for slices that differ only in the names of their inputs and in where they were cut.
  std::string digest() const;
};

/// With a load in place of the operation of that origin, if it has one.
std::optional<Slice> without_operation(Slice slice, int origin);

/// Returns false if the slice tests nothing. Smaller ones are then cut in its place.
using OnSlice = std::function<bool(const Slice&)>;

/// Returns the number of instructions that are in a slice which was taken.
size_t cut_slices(const PtxFunction& function, const OnSlice& take);

}  // namespace curepro::kernel
