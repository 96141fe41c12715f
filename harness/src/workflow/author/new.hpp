#pragma once

#include "results/output_file.hpp"
#include "workflow/author/draft.hpp"

namespace curepro {

struct NewCase {
  OutputFolder folder;
  NvccCommand command;
  std::optional<NvrtcCall> nvrtc;  ///< of that command, if NVRTC is to compile it
  Strings defines;                 ///< macros that may avoid the failure
  bool gpu = false;
  std::optional<double> timeout;
  bool pins_host = false;          ///< the case is to name it even if it is the usual one
  std::optional<Pattern> warning;  ///< one that counts as a failure
  std::optional<Metric> metric;    ///< one whose jump does
  std::optional<Pattern> kernel;
  ToolkitPtr good;  ///< which rejects the code, or whose program prints what is right
};

struct MadeCase {
  Draft draft;
  Coverage coverage;  ///< of the toolkits; the case claims nothing of one that was not measured
};

/// Measures the sources on every toolkit, looks for a workaround, checks the case by running it,
/// and only then writes the folder. Throws Error if nothing fails, unless a GPU is all that lacks.
MadeCase make_case(Context& context, const NewCase& request, const Toolkits& toolkits,
                   const std::function<void(const std::vector<Sample>&)>& on_samples);

}  // namespace curepro
