#pragma once

#include "toolchain/toolkits.hpp"

namespace curepro {

// A part cannot build a case by itself, so a whole toolkit, its carrier, does the rest.

/// The nearest in age that works: of the part's series, else older, else newer. Throws Error if
/// there is none.
ToolkitPtr carrier_for(const Toolkit& part, const Toolkits& toolkits);

/// An include folder with the header of the library of that name. Throws Error.
using LendHeader = std::function<fs::path(const std::string&)>;

/// `carrier` with `part` in place of its own, made of links in the cache. It has the part's
/// version, and a name such as ptxas-12.3.107@cuda-12.2.140, by which its records are those of a
/// mix and so of no release. `lend_header` serves a library that came with none. Throws Error.
ToolkitPtr carry_part(const Toolkit& part, const ToolkitPtr& carrier,
                      const LendHeader& lend_header);

}  // namespace curepro
