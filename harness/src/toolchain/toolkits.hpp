#pragma once

#include "model/toolchain.hpp"
#include "util/notify.hpp"

namespace curepro {

using ToolkitPtr = std::shared_ptr<const Toolkit>;
using Toolkits = std::vector<ToolkitPtr>;

/// Whether a ptxas that was added alone counts. It cannot build a case by itself.
enum class LonePtxas { left_out, taken };

/// Every toolkit, oldest first. Registers those that are found for the first time, and tells
/// `notify` of those that cannot be used.
Toolkits load_toolkits(const Notify& notify = {}, LonePtxas lone = LonePtxas::left_out);
/// Looks no further than it has to, which keeps one CTest test quick. Throws Error.
ToolkitPtr load_toolkit(const std::string& name, LonePtxas lone = LonePtxas::left_out);
/// By name, or by a version that fits exactly one. Throws Error.
ToolkitPtr find_toolkit(const std::string& name_or_version, LonePtxas lone = LonePtxas::left_out);
/// Oldest first.
void sort_toolkits(Toolkits& toolkits);
Toolkits toolkits_in(const Toolkits& toolkits, const Range& range);

/// A toolkit that is about to be added, whole and identified. Throws Error.
Toolkit toolkit_at(const fs::path& place);
/// Lists `toolkit`, unless the same one is listed already. Returns the one that is listed.
ToolkitPtr add_toolkit(const Toolkit& toolkit);

}  // namespace curepro
