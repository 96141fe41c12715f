#pragma once

#include "model/figures.hpp"

namespace curepro {

/// Gives each kernel its `name`, and its `code_size` and `provisional` by the machine code in
/// `output`: a cubin, a fat binary, or an ELF file that holds them. Throws Error.
void complete_kernels(std::vector<KernelFigures>& kernels, std::string_view output);

/// Whether two cubins have the same functions with the same instructions. Throws Error.
bool same_machine_code(const std::string& one, const std::string& other);

/// Demangled, and without what differs between two builds of one kernel: the namespaces in which
/// Thrust, CUB and libcu++ put their version, and nvcc's prefixes for what is static.
std::string kernel_name(const std::string& symbol);

/// What `kernel_name` takes out of a demangled name, as an extended regular expression.
constexpr std::string_view versioned_namespace =
    "(THRUST|CUB|_V)_[0-9]{6}[A-Za-z0-9_]*::|__[0-9]+::|_INTERNAL_[A-Za-z0-9_]+::";

}  // namespace curepro
