#pragma once

#include <mutex>

#include "model/setup.hpp"
#include "workflow/hunt/attempt.hpp"

namespace curepro {

/// What tells a shrunk kernel's failure from others. The words come from kernel/diagnose.hpp.
struct Causes {
  Strings diagnosed;  ///< the most telling first; none, if no one mistake gives its results
  std::string outline;

  const std::string& principal() const { return diagnosed.empty() ? outline : diagnosed[0]; }
  bool is_one_with(const Causes& other) const;
};

/// One cause of failures, with the simplest kernel that was seen to have it. It is plain data, so
/// that it can be reported after an interrupt, and by another process than the one that found it.
struct HuntFinding {
  Fate kind = Fate::wrong_result;
  Tool tool = Tool::ptxas;
  Causes causes;
  std::string toolchain;  ///< the newest that has it, with its build and architecture
  std::string nvcc;
  std::string arch;
  Strings targets;  ///< the labels of all that have it
  uint64_t seed = 0;
  uint64_t number = 0;  ///< of the kernel that it was shrunk from
  std::string replay;   ///< the command that tries that one again
  size_t hits = 1;
  std::string known;  ///< the case of the suite that it is
  Strings relatives;  ///< cases with its cause that are said to be fixed there
  Strings workarounds;
  std::string code;
  std::string symptom;
  std::string name;  ///< for its case
  std::map<std::string, std::string> files;
  uint64_t complexity = 0;
  std::string folder;  ///< where the case was written

  std::string title() const;
};
using HuntFindings = std::vector<HuntFinding>;

/// Adds it, or its hits to the finding that it is, which then keeps the simpler kernel.
/// Returns whether it is new to the list.
bool merge_finding(HuntFindings& findings, HuntFinding finding);

/// The findings so far, for any number of threads.
class FindingList {
 public:
  /// Counts a hit without shrinking its kernel, if a finding on that target has one of these
  /// causes, and enough kernels of this language have been shrunk for it.
  bool count_if_explained(const std::string& target, bool is_cpp, const Strings& diagnosed);
  /// Counts a hit for a shrunk kernel, if its finding is here with one that is as simple.
  bool count_if_no_simpler(const HuntFinding& shrunk, bool is_cpp);
  bool add(const HuntFinding& finding, bool is_cpp);
  HuntFindings all() const;
  size_t size() const;

 private:
  struct Shrunk {
    int count = 0;
    size_t finding = 0;
  };

  void note_shrunk(const HuntFinding& shrunk, bool is_cpp);

  mutable std::mutex mutex_;
  HuntFindings findings_;
  std::map<std::pair<std::string, bool>, Shrunk> shrunk_;  ///< by cause and language
};

/// What the suite says of one case's causes, in a form that can travel in a pack.
struct KnownCause {
  std::string name;
  std::string family;
  Strings blame;
  Strings causes;
  bool is_of_build = false;
  Strings targets;  ///< the labels of those where the case is expected
};
using KnownCauses = std::vector<KnownCause>;

KnownCauses known_causes(const Subjects& suite, const Targets& targets);
/// As far as a kernel's build has one.
Setup setup_of(const Target& target);

}  // namespace curepro
