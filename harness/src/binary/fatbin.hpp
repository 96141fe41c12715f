#pragma once

#include <optional>

#include "model/version.hpp"
#include "util/text.hpp"

namespace curepro {

enum class ImageKind { ptx, cubin, other };

/// One form of one unit's device code.
struct FatbinImage {
  ImageKind kind = ImageKind::other;
  std::string arch;          ///< "sm_90a", or "compute_90" for PTX
  Version format;            ///< of PTX, its .version
  std::string_view options;  ///< of PTX: those that ptxas was given
  std::string_view payload;
  uint64_t flags = 0;
  uint64_t unpacked_size = 0;
  uint64_t offset = 0;  ///< in the unpacked payload, which the images of `nvcc --concat` share

  /// At most its first `limit` bytes, decompressed. Throws Error.
  std::string content(size_t limit) const;
};

using Fatbin = std::vector<FatbinImage>;

bool is_fatbin(std::string_view bytes);

/// Those that lie one after another in a section. They refer to `bytes`. Throws Error.
std::vector<Fatbin> fatbins_in(std::string_view bytes);

/// What made a cubin, by its start: an nvcc build, or only a series. Nothing if it does not say.
std::optional<Version> toolkit_of_cubin(std::string_view start);

/// The options that ptxas made a cubin with, by its start. Empty if it does not say.
std::string options_of_cubin(std::string_view start);

/// The number of the virtual architecture that a cubin was compiled from, by its start.
std::optional<int> virtual_arch_of_cubin(std::string_view start);

/// The series that writes PTX of this .version.
std::vector<Version> toolkits_of_ptx(const Version& format);

}  // namespace curepro
