#pragma once

#include "workflow/author/reduce.hpp"

namespace curepro {

/// The warnings of a build that tell of undefined behaviour, which cutting code out easily brings.
Strings flaws_in(const Observation& seen);

/// A tool that watches a program run.
struct Checker {
  enum class Kind { host_sanitizers, valgrind, compute_sanitizer };
  Kind kind = Kind::host_sanitizers;
  Sanitizer gpu_tool = Sanitizer::none;

  std::string name() const;
};

/// Holds the programs of a smaller case to what the sanitizers say of the original's.
class Soundness {
 public:
  /// `original` has each row of the case on the goal's toolkits. Checks every program that ran.
  Soundness(Context& context, const ReduceGoal& goal, const Records& original);

  /// Why no smaller program could be vouched for; empty if one can.
  const std::string& objection() const { return objection_; }
  /// Those that `holds` asks; none if no program runs.
  Strings checkers() const;
  bool holds(const CasePtr& candidate) const;

 private:
  /// One program of the case on one toolkit, under one checker.
  struct Probe {
    Subject row;
    const Variant* variant;  ///< the row, or one of its controls
    ToolkitPtr toolkit;
    bool is_correct;  ///< if not, the bug shows there, and only a checker's report counts
    Checker checker;
    Strings flaws;  ///< of the original
  };
  /// `problem` is empty if the checker has nothing against the program.
  struct Result {
    std::string problem;
    bool is_report = false;  ///< the checker ran, and found an error
    Strings flaws;
  };

  Result check(const Probe& probe, const CasePtr& owner) const;
  void admit(Probe probe);

  Context& context_;
  std::vector<Probe> probes_;
  std::string objection_;
};

}  // namespace curepro
