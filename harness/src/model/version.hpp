#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace curepro {

/// A series (12.2), a release (12.2.1) or an nvcc build (12.2.128). Also serves for the plain
/// versions of other software.
struct Version {
  int major = 0;
  int minor = 0;
  std::optional<int> third;

  bool is_build() const { return third && *third >= 10; }
  Version series() const { return {major, minor, std::nullopt}; }
  std::string str() const;
  auto operator<=>(const Version&) const = default;  // NOLINT(modernize-use-nullptr): clang 14 errs
};

/// Also reads "V12.2.128", "CUDA 12.2" and "12.2 Update 1". Throws Error.
Version parse_version(std::string_view text);

/// From the value of THRUST_VERSION or CUB_VERSION.
inline Version thrust_version(int number) {
  return {number / 100'000, number / 100 % 1000, number % 100};
}

/// Where a toolkit stands. One nvcc build can belong to several releases, or to none that we know.
struct CudaVersion {
  Version nvcc;
  std::vector<int> updates;  ///< those of its series that it may be; empty if unknown

  /// "12.2.1", or just the series if the update is not certain.
  std::string release() const;
};

}  // namespace curepro
