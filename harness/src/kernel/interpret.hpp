#pragma once

#include "kernel/evaluate.hpp"

namespace curepro::kernel {

/// What the PTX that cicc made of `kernel` gives by the table, which tells a fault of cicc's from
/// one of ptxas's. Nothing, if it has an instruction that the table lacks or leaves open, or any
/// memory but the rows.
std::optional<Results> interpret(const Kernel& kernel, const std::string& ptx);

}  // namespace curepro::kernel
