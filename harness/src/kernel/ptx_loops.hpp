#pragma once

#include <set>
#include <string>

namespace curepro::kernel {

/// The kernels of a PTX file that might not end: those that can reach a cycle of branches or calls,
/// an indirect branch or a function that is not there. A jump to an earlier line need not be a
/// cycle. Throws Error if the PTX is damaged.
std::set<std::string> entries_that_may_loop(const std::string& ptx);

}  // namespace curepro::kernel
