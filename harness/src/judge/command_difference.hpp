#pragma once

#include <memory>

#include "execute/command_run.hpp"
#include "judge/command_output.hpp"

namespace curepro {

/// What is compared of one run of a command.
struct RunResults {
  std::string ending;  ///< the same for any exit status, if its tests tell all
  std::map<std::string, TestState> tests;
  CommandOutput output;

  bool operator==(const RunResults&) const = default;
};
RunResults results_of(const CommandRun& run);

/// One thing that each run has, such as the result of a test.
struct Trait {
  enum class Kind {
    ending,
    test,
    lines,    ///< how many a group has
    numbers,  ///< of some columns, each in any order
    rows,     ///< which numbers are together on a line
    order     ///< of the lines of a group
  };
  Kind kind = Kind::ending;
  std::string name;  ///< of a test, or of a group of lines
  CommandOutput::Columns columns;
  CommandOutput::Columns rounded;  ///< further columns of `rows`

  bool is_of_output() const { return kind != Kind::ending && kind != Kind::test; }
  Strings value_in(const RunResults& run) const;
};

/// What the runs so far say of one trait.
struct TraitVerdict {
  enum class Kind {
    same,
    differs,          ///< the reference always gives one thing, and the own ptxas another
    unsure,           ///< so far it differs, in too few runs
    too_rare,         ///< to be ruled out with the reference
    flaky,            ///< it changes from run to run, whatever the ptxas
    fails_with_both,  ///< a test
    reference_fails,
    not_run,  ///< a test, on one side
    rounding,
    reordered,
    steady_timing  ///< it looks like a timing or an address, and differs as a result would
  };
  Trait trait;
  Kind kind = Kind::same;
  int hits = 0;       ///< own runs that are unlike the reference's first
  Strings own;        ///< for people: what the first of those has
  Strings reference;  ///< and what the reference has
};

enum class Assembler { own, reference };

/// The runs of a command with its own ptxas and with a reference, and what they say. It decides
/// how many are enough by the rules of `run`.
class RunComparison {
 public:
  /// With `repeat`, each side gets exactly that many.
  explicit RunComparison(int repeat) : repeat_(repeat) {}

  void add(Assembler side, RunResults run);
  int runs(Assembler side) const { return static_cast<int>(runs_of(side).size()); }
  /// The side that has to run next; nothing once there are enough.
  std::optional<Assembler> wanted() const;

  /// Takes a run of each side.
  std::vector<TraitVerdict> verdicts() const;
  bool is_unlike_reference(const Trait& trait, const RunResults& run) const;

 private:
  using Runs = std::vector<std::shared_ptr<const RunResults>>;

  const Runs& runs_of(Assembler side) const { return side == Assembler::own ? own_ : reference_; }
  std::vector<TraitVerdict> output_verdicts() const;
  std::vector<TraitVerdict> group_verdicts(const std::string& name,
                                           const CommandOutput::Group& sample) const;
  bool ends_in_another_order() const;
  TraitVerdict judge(const Trait& trait) const;
  void show(TraitVerdict& verdict) const;
  TraitVerdict::Kind sureness(int hits) const;
  bool has_own_runs_enough(int hits) const;
  int reference_runs_for(int hits) const;

  int repeat_;
  Runs own_;
  Runs reference_;
};

}  // namespace curepro
