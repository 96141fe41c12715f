#pragma once

#include "model/figures.hpp"

namespace curepro {

/// One kernel on one architecture in each of several builds; null in those that lack it.
using KernelSeries = std::vector<const KernelFigures*>;

/// Kernels are the same if their names are. Of the rest, those are the same whose bare names, with
/// no namespace and no arguments, are equal and unique: CUB moves and rewrites its kernels.
std::vector<KernelSeries> match_kernels(const std::vector<const Figures*>& builds);
const KernelFigures& last_of(const KernelSeries& series);

/// "DeviceReduceKernel", of a demangled name.
std::string bare_name(const std::string& name);

/// Whether the two differ by more than noise, or than any new compiler makes code differ.
bool is_jump(Metric metric, double before, double after);

/// The share of a multiprocessor's warps that the kernel's registers leave room for. Nothing for
/// an architecture whose limits are not listed.
std::optional<double> occupancy_of(const KernelFigures& kernel);

}  // namespace curepro
