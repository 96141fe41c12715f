#pragma once

#include "workflow/crosscheck/slice_run.hpp"
#include "workflow/hunt/examiner.hpp"

namespace curepro {

/// A part of a user's function that ptxas gets wrong when it is built by itself.
struct Miscompile {
  Strings expression;  ///< as PTX
  /// Each input's name and value. The values here are written as in C++.
  std::vector<std::pair<std::string, std::string>> inputs;
  std::string result;  ///< the name of the value that is wrong
  std::string got;
  std::string want;
  int origin = -1;  ///< of its last instruction, as the slice has it
  std::string toolchain;
  std::string nvcc;
  std::string arch;
  /// What was seen to make it right, and the other builds that get it wrong too.
  Strings workarounds;
  Strings right_with;
  Strings wrong_with;
  Strings fitting_cases;  ///< all that it may be, of which `study.known` is the only one
  HuntFinding study;      ///< of the simplest kernel with its fault: its cause, and its case
};

/// Turns wrong slices into findings, by the standard of `hunt`, for any number of threads.
class MiscompileStudy {
 public:
  /// `others` are the other builds of ptxas, for the same architecture and flags.
  MiscompileStudy(Bench& bench, HuntTarget target, HuntTargets others, KnownCauses known)
      : bench_(bench),
        target_(std::move(target)),
        others_(std::move(others)),
        known_(std::move(known)) {}

  struct Found {
    std::vector<Miscompile> miscompiles;
    std::string doubt;  ///< about what else is wrong with the slice
  };
  /// Cuts each out in turn and runs the rest again, so that one cannot hide another.
  Found all_in(Slice slice, SliceResult result);

 private:
  /// Throws an Error that says why it is no finding.
  Miscompile first_in(const SliceResult& wrong);
  std::optional<Specimen> first_wrong(const Kernels& kernels);
  Specimen least_part(const SliceResult& wrong);
  void try_cures(const Kernel& part, Miscompile& found);
  HuntFinding examined(const Specimen& part, const Miscompile& found);
  void name_case(const Specimen& part, Miscompile& found) const;

  Bench& bench_;
  HuntTarget target_;
  HuntTargets others_;
  KnownCauses known_;
  std::mutex mutex_;
  std::map<Strings, HuntFinding> studies_;  ///< by expression
};

}  // namespace curepro
