#pragma once

#include <string>
#include <string_view>

namespace curepro {

constexpr std::string_view default_arch = "sm_80";
/// In a case: whatever the GPU in this machine is.
constexpr std::string_view arch_of_gpu = "gpu";

/// Reads "sm_90", "sm90", "90", "9.0" and "sm_90a"; also "gpu". Throws Error.
std::string parse_arch(std::string_view text);
/// sm_90 for compute_90, and for sm_90 itself.
std::string real_arch_of(const std::string& arch);
/// 90 for sm_90 and sm_90a.
int arch_number(std::string_view arch);

/// How a GPU runs a program that was built with `-arch`.
enum class ArchFit { machine_code, through_ptx, not_at_all };
ArchFit arch_fit(std::string_view built_for, std::string_view gpu_arch);

}  // namespace curepro
