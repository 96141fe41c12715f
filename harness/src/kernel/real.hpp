#pragma once

#include "kernel/type.hpp"

namespace curepro::kernel {

// IEEE 754 arithmetic for f16, bf16, f32 and f64, with one rounding as a GPU makes it.

enum class Rounding { nearest, zero, up, down };

double real_of(Word bits, Type type);
/// Every NaN becomes the same one, since no operation promises which it gives.
Word bits_of(double value, Type type, Rounding rounding = Rounding::nearest);
bool is_signalling(Word bits, Type type);
double least_normal(Type type);

/// One operation of the host's on doubles, which rounds as the host is set to.
using Formula = double (*)(double, double, double);

/// The formula's exact result, rounded once to `type`.
Word rounded(Formula formula, double a, double b, double c, Type type, Rounding rounding);

/// The neighbouring whole number.
double whole(double value, Rounding rounding);

}  // namespace curepro::kernel
