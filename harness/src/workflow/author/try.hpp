#pragma once

#include "judge/known_cases.hpp"
#include "judge/signature.hpp"
#include "model/diagnostic.hpp"
#include "util/coverage.hpp"
#include "workflow/engine/matrix.hpp"

namespace curepro {

/// What a program prints that exits 0.
struct Printed {
  Strings lines;        ///< with the numbers masked in those that change from run to run
  bool varies = false;  ///< from run to run
  bool is_comparable = true;
  bool is_cut = false;
};

/// What code that has no symptoms yet does on one toolchain.
struct Sample {
  CellRequest request;
  Record record;
  std::optional<Signature> failure;
  std::string unjudged;  ///< why nothing can be said; empty if something can

  Diagnostics warnings;  ///< of a build that succeeds
  std::optional<Printed> printed;

  bool is_of_nvrtc = false;  ///< then its "build" is what NVRTC does, and not the host program's
  std::optional<StepResult> nvrtc;  ///< the run in which it did that, as the compile that it is

  bool correct() const { return !failure && unjudged.empty(); }
  const char* outcome() const { return failure ? "fails" : (correct() ? "correct" : "unknown"); }
  /// Whether or not it could be judged.
  bool built() const;
  /// Its build ends in an ordinary error, and in no crash.
  bool is_rejected() const;
  std::string text() const;
  /// Null unless they were asked for, and it builds.
  const Figures* figures() const;
  /// The step that failed, or else the first that warns. Null if there is neither.
  const StepResult* failed_step() const;
};

/// `program_waits`: it was built, and not started.
Sample sample_of(const CellRequest& request, Record measured, bool program_waits = false);

enum class TryUpTo { build, run };

/// In the order of the requests.
std::vector<Sample> try_cells(Context& context, const CellRequests& requests, TryUpTo last);

/// A toolchain that was not judged is left out, unless it is too old for the architecture.
Coverage coverage_of(const std::vector<Sample>& samples);

/// Makes a failure of each correct sample that prints such a warning.
void fail_on_warning(const Pattern& warning, std::vector<Sample>& samples);

/// What the `known` cases make of a sample's failure or warnings, given all the samples.
Explanation explain_sample(const Sample& sample, const std::vector<Sample>& samples,
                           const Subjects& known);

/// The samples that were judged, without those of a build on which two toolchains disagree.
std::vector<Sample> agreed_samples(const std::vector<Sample>& samples);

/// All that the programs of the correct samples printed.
std::string healthy_output(const std::vector<Sample>& samples);
/// Names each failure anew, by a line that `healthy` does not have.
void set_apart_from(const std::string& healthy, std::vector<Sample>& samples);

}  // namespace curepro
