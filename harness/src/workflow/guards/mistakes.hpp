#pragma once

#include "workflow/guards/timeline.hpp"

namespace curepro {

/// How a condition's numbers are written: as the preprocessor has them, or with dots as in CMake.
enum class Notation { plain, dotted };

/// Why a test of versions cannot mean what its author meant; empty if it can. `reaching` is where
/// it is reached, whether the project supports that or not.
std::string mistake_in(const Expression& test, const Moments& reaching, Notation notation);

}  // namespace curepro
