#pragma once

#include <set>

#include "toolchain/toolkits.hpp"

namespace curepro {

inline constexpr const char* left_to_driver =
    "it has no machine code for this GPU, so the driver would assemble it; name a ptxas with "
    "--cuda";
inline constexpr const char* left_to_link =
    "it is built for link-time optimisation, so its PTX is only made at the link";

/// Decides which ptxas an input is checked with, and for which architectures. Where it cannot, it
/// throws an Error that says what to do.
struct Assemblers {
  /// One for each build of ptxas.
  Toolkits installed;
  Toolkits named;     ///< by the user, in place of each input's own
  Strings gpu_archs;  ///< of the GPUs here, or those that the user named
  bool archs_are_named = false;

  struct Choice {
    Toolkits toolkits;
    std::string doubt;  ///< why a clean result does not count
  };
  /// `told` are the builds or the series that the input may be from.
  Choice toolkits_for(const std::set<Version>& told) const;
  /// Whether the user has named a ptxas that the input is not from.
  bool overrules(const std::set<Version>& told) const;
  /// `own` are those that it has machine code for. With none, it is assembled for the GPU.
  Strings archs_for(const Strings& own) const;
};

/// Those that have a ptxas, one for each build, and whole toolkits before lone programs.
Toolkits one_for_each_ptxas(const Toolkits& toolkits);

}  // namespace curepro
