#pragma once

#include "compiler/build_log.hpp"
#include "source/source_reader.hpp"

namespace curepro {

/// The releases that a build, a release or a series may be.
std::vector<CudaVersion> candidates_for(const Version& toolkit);

/// Whether one of the toolkits is in the range. `unknown` if there is none, or it may or may not
/// be.
Truth covers(const Range& range, const std::vector<Version>& toolkits);

/// The versions under which a source is read: unknown ones, unless there is just one toolkit.
VersionPoint point_of(const std::vector<Version>& toolkits);

struct Match {
  /// `unknown`: nothing speaks against it, and the input cannot tell more.
  Truth truth = Truth::no;
  std::string why;  ///< the flag or line
};

/// Whether a call has a detector's flags, one of its architectures, and its source patterns. It
/// does not look at the detector's versions.
Match match_call(const Detector& detector, const CudaCall& call, const VersionPoint& version,
                 SourceReader& sources);

/// What the calls of a log say of one detector's flags, architectures and source.
class LoggedCalls {
 public:
  LoggedCalls(const Detector& detector, const BuildLog& log, const VersionPoint& version,
              SourceReader& sources);

  /// For the call that printed the message. Where the log does not tell which that is, all its
  /// calls have to agree. One is enough for a linker's message.
  Truth fit(const PrintedMessage& message) const;

 private:
  std::optional<Truth> fit_of_failed_target(const PrintedMessage& message) const;

  const BuildLog& log_;
  /// By where each call starts. Only one that Ninja shows as failed has an answer.
  std::map<size_t, std::optional<Truth>> by_line_;
  std::map<std::string, Truth> by_name_;  ///< of a source, with and without its ending
  std::optional<Truth> of_all_;
  Truth best_ = Truth::no;
};

}  // namespace curepro
