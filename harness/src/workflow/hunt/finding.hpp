#pragma once

#include <mutex>

#include "model/setup.hpp"
#include "workflow/hunt/attempt.hpp"

namespace curepro {

/// What tells a shrunk kernel's failure from others. The words come from kernel/diagnose.hpp.
struct Causes {
  Strings diagnosed;    ///< the most telling first; none, if no one mistake gives its results
  std::string outline;  ///< of a build, with how it fails
  Strings aliases;      ///< other words for them, in a kernel that may shrink further

  const std::string& principal() const { return diagnosed.empty() ? outline : diagnosed[0]; }
  /// Those, and then the aliases.
  Strings all() const;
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
  bool has_asm = false;
  std::string folder;  ///< where the case was written

  std::string title() const;
};
using HuntFindings = std::vector<HuntFinding>;

/// "With a = 1, v is 2, and should be 3", with no full stop. Each input is such as "a = 1".
std::string wrong_value_text(const Strings& inputs, const std::string& result,
                             const std::string& got, const std::string& want);

/// Adds it, or its hits to the finding that it is, which then keeps the simpler kernel.
/// Returns the place of that finding.
size_t merge_finding(HuntFindings& findings, HuntFinding finding);

/// The findings so far, for any number of threads.
class FindingList {
 public:
  /// Counts a hit for the finding on that target which has one of these causes, if there is one.
  std::optional<size_t> count_explained(const std::string& target, const Strings& diagnosed,
                                        size_t hits);
  /// Counts the hits of a shrunk kernel, if its finding is here with one that is as simple.
  std::optional<size_t> count_if_no_simpler(const HuntFinding& shrunk);
  /// Returns its place, and whether it is new.
  std::pair<size_t, bool> add(const HuntFinding& finding);
  /// True a few times for a finding whose kernel is long or, if one in plain C++ is offered, has
  /// asm.
  bool wants_another(size_t finding, bool is_plain_cpp);
  HuntFindings all() const;
  size_t size() const;

 private:
  void note_cause(const Causes& causes, size_t finding);

  mutable std::mutex mutex_;
  HuntFindings findings_;
  std::multimap<std::string, size_t> by_cause_;  ///< that of every kernel that was shrunk
  std::map<size_t, int> retries_;
};

/// What the suite says of one case's causes, in a form that can travel in a pack.
struct KnownCause {
  std::string name;
  std::string family;
  Strings blame;
  Strings causes;
  Strings targets;  ///< the labels of those where the case is expected
};
using KnownCauses = std::vector<KnownCause>;

/// Sets the finding's `known` or `relatives` by its causes and targets, and returns their family.
/// `detected` is a case that its build's output names.
std::string look_up(HuntFinding& finding, const KnownCauses& suite,
                    const std::string& detected = "");

KnownCauses known_causes(const Subjects& suite, const HuntTargets& targets);
/// As far as a kernel's build has one.
Setup setup_of(const HuntTarget& target);

}  // namespace curepro
