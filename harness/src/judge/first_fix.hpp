#pragma once

#include "model/case.hpp"

namespace curepro {

/// The first release that a row's ranges put beyond its bug.
struct FirstFix {
  std::string release;
  bool measured = false;  ///< if not, the ranges only predict it
  /// The first from `release` on that was measured to be without the bug; empty if none was.
  std::string first_measured;
  CudaVersion version;  ///< of `release`

  /// "the first release without it is 12.2.0", with a word on what is only predicted.
  std::string sentence() const;
};

/// For someone who has the bug with the nvcc build `affected`. Nothing, if no later release is
/// known or said to be without it.
std::optional<FirstFix> first_fix(const Subject& row, const Version& affected);

}  // namespace curepro
