#pragma once

#include "compiler/options.hpp"

namespace curepro {

// Questions about a list of nvcc's flags, such as a case has.

/// Explains the first flag that would change what the harness believes it is building: the
/// output, the architecture or the host compiler. Empty if there is none.
std::string reserved_flag_problem(const Strings& flags);

/// Each flag together with its value.
std::vector<Strings> options_in(const Strings& flags);
Strings without_options(const Strings& flags, const std::vector<Strings>& options);

/// Whether they choose the architectures themselves, so that no -arch is added.
bool names_own_archs(const Strings& flags);
/// "80" and "90a" for -gencode arch=compute_80,code=sm_90a; or "all", "all-major" or "native".
Strings archs_named_by(const Argument& option);
/// The flags without those that name the architecture of this number, or without any if it is 0.
Strings without_arch(const Strings& flags, int number = 0, Reader reader = Reader::nvcc);

/// Whether they tell nvcc to take a host compiler that it does not support.
bool allows_any_host(const Strings& flags);

/// The nearest that nvcc has to a call of nvcc_wrapper that is not here to be asked.
Strings as_nvcc_wrapper_hands_on(const Strings& words);

}  // namespace curepro
