#pragma once

#include <functional>

#include "kernel/kernel.hpp"

namespace curepro::kernel {

// A kernel's parameters are its rows, its object if it has records, and then its own.

/// What the kernel at this place in a file is called.
inline std::string entry_name(size_t index) { return "k" + std::to_string(index); }

/// Its types and its function. It needs cpp_includes().
std::string cpp_text(const Kernel& kernel, const std::string& name);
std::string cpp_includes(const Kernels& kernels);
/// For nvcc. Under them, the kernels mean what the table says.
Strings cpp_flags(const Kernels& kernels);
std::string cpp_file(const Kernels& kernels);

/// `isa` is as ".version" has it.
std::string ptx_file(const Kernels& kernels, const std::string& isa, const std::string& arch);

/// A program for a host compiler, of kernels that are on the host. It reads the rows of each in
/// turn from standard input, and prints them in hex on a line once the kernel has run.
std::string host_program(const Kernels& kernels);

// What the two printers share.

/// "a" for an input, "v1" for any other.
Strings variable_names(const Kernel& kernel);
std::string result_name(const Kernel& kernel, size_t index);
std::string array_name(int index);

/// A spelling, with each $ and the character after it replaced.
std::string filled_in(std::string_view spelling, const std::function<std::string(char)>& fill);
/// The instructions of a PTX spelling on one line, with its spare registers in a scope of their
/// own.
std::string ptx_instructions(std::string_view spelling, const std::string& result,
                             const Strings& operands, const std::string& guard = "");
/// Between the braces of its function. In C++ the parameters are the operands %0, %1 and so on.
Strings ptx_lines(const Kernel& kernel);
/// Only those that compute: no declaration, load or store.
Strings ptx_computation(const Kernel& kernel);

}  // namespace curepro::kernel
