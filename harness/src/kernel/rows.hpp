#pragma once

#include "kernel/evaluate.hpp"

namespace curepro::kernel {

/// Where a thread's inputs and outputs are in its row: in order, as a C++ struct has them.
struct RowLayout {
  explicit RowLayout(const Kernel& kernel);

  std::vector<size_t> inputs;  ///< nothing is there for a parameter
  std::vector<size_t> outputs;
  size_t size = 0;
};

/// The rows of all threads before the kernel runs.
std::string rows_of(const Kernel& kernel);
Results results_in(const Kernel& kernel, std::string_view rows);
/// Those that follow the pointers.
std::vector<Word> parameters_of(const Kernel& kernel);

}  // namespace curepro::kernel
