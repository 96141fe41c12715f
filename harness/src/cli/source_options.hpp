#pragma once

#include "cli/matrix_options.hpp"
#include "workflow/author/nvrtc_call.hpp"

namespace curepro {

/// What becomes of a single source that has a main(), where no flag says.
enum class LoneSource { compile, link };

/// The options of `try` and `new` that say what to build.
struct SourceOptions {
  Strings files;
  Strings flags;
  std::string compile_commands;
  std::string lines;
  std::string timeout;
  Strings instantiations;
  bool nvrtc = false;
  bool twice = false;
  bool run = false;
  bool gpu = false;

  void add_to(Command& command);
  /// Throws Error if --timeout is no time.
  std::optional<double> timeout_seconds() const;
  /// With no -c or the like, sources that have a main() are linked if there are several, if they
  /// come in a whole nvcc line, or as `lone` says. Says what is not built as given.
  /// Its host compiler is the first of `hosts`, or else the line's, as this machine names it.
  NvccCommand command(LoneSource lone, Context& context, const Strings& hosts) const;
  /// In place of `command`, under --nvrtc. Says what is not compiled as given.
  NvrtcCall nvrtc_call(const Strings& hosts) const;
};

/// Throws Error if an option that means nothing to NVRTC was given.
void refuse_with_nvrtc(std::initializer_list<std::pair<const char*, bool>> given);

}  // namespace curepro
