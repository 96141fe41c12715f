#pragma once

#include "util/coverage.hpp"
#include "workflow/hunt/finding.hpp"

namespace curepro {

/// What became of the kernels on one target.
struct Tally {
  std::string toolchain;
  std::string nvcc;
  std::string arch;
  std::string gpu;  ///< empty if nothing was run
  size_t cpp = 0;
  size_t ptx = 0;
  size_t wrong = 0;
  size_t unbuilt = 0;
  size_t untried = 0;  ///< for want of an operation, or of nvcc
  size_t looping = 0;  ///< not run, since cicc made a loop of them
  size_t statements = 0;
  double cicc_seconds = 0;
  double ptxas_seconds = 0;

  size_t kernels() const { return cpp + ptx; }
};

/// What a hunt, or several shards of one, tried and found.
struct HuntReport {
  uint64_t seed = 0;
  double seconds = 0;
  double tool_seconds = 0;     ///< of CPU, shrinking included
  size_t kernels_in_time = 0;  ///< judged within the time asked for, after which it only shrinks
  std::vector<Tally> tallies;
  std::map<std::string, size_t> features;  ///< how many kernels had each
  HuntFindings findings;
  /// Failures that could not be confirmed, by the command that tries them again, and other work
  /// that was not done. Only the first few are kept.
  std::vector<Coverage::Gap> gaps;
  size_t gap_count = 0;
  size_t unshrunk = 0;  ///< failures for which there was no time
  std::string unshrunk_replay;
  std::string error;  ///< why the machine could not go on
  int interrupt = 0;  ///< the signal that ended it

  void add_gap(std::string what, std::string why);
  void add(const Tally& tally);
  void add(const HuntReport& other);
  /// Of the kernels. One fails if it is a hit of a finding that the suite lacks.
  Coverage coverage() const;
};

/// Each finding's case, in a folder of its own below `folder`. Sets the findings' `folder`.
void write_cases(const fs::path& folder, HuntFindings& findings);

}  // namespace curepro
