#pragma once

#include <set>
#include <string>
#include <string_view>

namespace curepro::kernel {

/// The kernels of a PTX file that might not end: those that can reach a cycle of branches or calls,
/// an indirect branch or a function that is not there. A jump to an earlier line need not be a
/// cycle.
std::set<std::string> entries_that_may_loop(std::string_view ptx);

}  // namespace curepro::kernel
