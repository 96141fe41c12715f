#pragma once

#include "util/bundle.hpp"

namespace curepro {

// A pack is a shell script, the runner with its libraries, and a .tar.xz of the contents. Its
// second line opens a brace, so that sh runs nothing of a pack that is cut short, and fails. In
// packs of the first release the third line did. The second line also gives the format, a checksum
// of all that follows, and the size of the .tar.xz.
constexpr int pack_format = 1;

/// The runner gets `command`, the pack and the user's options.
std::string pack_file_of(const BundleEntries& contents, std::string_view command = "run --pack");
/// Throws Error if the file is no pack, is damaged, too large, or of a newer format.
std::map<std::string, std::string> read_pack_file(const fs::path& file);

}  // namespace curepro
