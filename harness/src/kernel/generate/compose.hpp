#pragma once

#include "kernel/generate/writer.hpp"

namespace curepro::kernel {

/// Several short chains of operations from a few stems, each of which ends in an output.
Kernel random_kernel(const Menu& menu, const Recipe& recipe, Random& random);

/// The one operation, on loaded values for which it is defined.
Kernel kernel_for(const Operation& op, const Menu& menu, const Recipe& recipe, Random& random);

Records random_records(Random& random);

}  // namespace curepro::kernel
