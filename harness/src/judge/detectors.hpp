#pragma once

#include "compiler/build_log.hpp"
#include "source/source_reader.hpp"

namespace curepro {

// The one matcher of detectors. Neither function looks at a detector's versions.

struct Match {
  Truth truth =
      Truth::no;    ///< `unknown`: nothing speaks against it, and the input cannot tell more
  std::string why;  ///< the flag or line
};

/// Whether a call has a detector's flags, one of its architectures, and its source patterns.
Match match_call(const Detector& detector, const CudaCall& call, const VersionPoint& version,
                 SourceReader& sources);

/// Whether a log has the detector's messages or crash. Where it shows calls, one has to fit too.
/// `unknown`: a crash, with nothing to say that it is this one.
Match match_log(const Detector& detector, const BuildLog& log, const VersionPoint& version,
                SourceReader& sources);

}  // namespace curepro
