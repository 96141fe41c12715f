#pragma once

#include "kernel/operation.hpp"

namespace curepro::kernel {

/// An opcode of real PTX, taken apart.
struct Opcode {
  explicit Opcode(std::string_view text);

  /// Takes the modifier out, and says whether it was there.
  bool take(std::string_view modifier);
  /// The row of the table that is this one instruction, in this spelling or else another; null if
  /// there is none. Arithmetic on floats that names no rounding is taken to round to the nearest.
  const Operation* operation() const;

  std::string stem;
  Strings modifiers;
  std::vector<Type> types;  ///< "b32" is u32
  Strings parts;            ///< all of them, as written
};

}  // namespace curepro::kernel
