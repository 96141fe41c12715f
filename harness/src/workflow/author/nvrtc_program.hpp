#pragma once

#include "model/observation.hpp"
#include "workflow/author/nvrtc_call.hpp"

namespace curepro {

// A case reaches NVRTC through a small host program, which compiles the files that its arguments
// name. So it is an ordinary case, whose symptoms are those of a run.

inline constexpr const char* nvrtc_program_name = "nvrtc_compile.cpp";
/// Adds that program's source. Throws Error if its name is taken.
Files with_nvrtc_program(Files files);

Build nvrtc_program_build(const NvccCommand& command, const NvrtcNeeds& needs);
Strings nvrtc_program_arguments(const NvccCommand& command, const NvrtcNeeds& needs);
/// With these, it compiles a trivial kernel of its own.
Strings nvrtc_control_arguments(const NvrtcNeeds& needs);

bool runs_nvrtc_program(const Variant& variant);

/// Whether that program's run ended with no compile to judge. Its last line then says why.
bool compiled_nothing(const StepResult& run);

}  // namespace curepro
