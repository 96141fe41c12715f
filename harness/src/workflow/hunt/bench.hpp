#pragma once

#include "kernel/evaluate.hpp"
#include "model/observation.hpp"
#include "model/toolchain.hpp"

namespace curepro {

using kernel::Kernel;
using kernel::Kernels;

/// What a kernel is built with, and where it runs.
struct HuntTarget {
  Toolchain toolchain;
  std::string arch;
  std::optional<Gpu> gpu;  ///< none if kernels are only built
  Strings ptxas_flags;     ///< the user's own
  bool keeps_to_ptx = false;

  const Toolkit& toolkit() const { return *toolchain.toolkit; }
  std::string label() const { return toolkit().name + " for " + arch; }
  bool builds_cpp() const { return !keeps_to_ptx && !toolkit().is_lone_ptxas(); }
  bool can_build(const Kernel& kernel) const;
};
using HuntTargets = std::vector<HuntTarget>;

/// A flag of nvcc's that often avoids a bug, and what it gives the two compilers.
struct Remedy {
  std::string flag;
  Strings for_nvcc;
  Strings for_ptxas;
};

/// Those that cost the least speed first.
const std::vector<Remedy>& remedies();

/// What one kernel may take to build. A usual one takes a twentieth.
constexpr uint64_t memory_for_a_kernel = GiB;

struct BuildSettings {
  Remedy remedy;
  /// The seconds after which one kernel's compile is taken for a hang, until that is confirmed.
  double patience = 1;
  double second_chance = 0;  ///< the patience with one that has run out of that
};

/// Machine code for some of a list of kernels.
struct Module {
  std::string cubin;
  std::map<size_t, std::string> entries;  ///< by their places in the list
  std::string ptx;                        ///< of a kernel that is built alone
};

/// A kernel that is in neither part might not have ended, and so was not assembled.
struct BuiltKernels {
  std::vector<Module> modules;
  std::map<size_t, StepResult> failures;
  Strings unrepeated;       ///< how files failed of which no part did
  double cicc_seconds = 0;  ///< of CPU, with those of nvcc and the preprocessor
  double ptxas_seconds = 0;
};

/// A kernel's rows after it has run, or else the error that ended it.
struct Returned {
  std::string rows;
  std::string fault;
};

/// Nothing more may run on a GPU: a kernel did not return, or too many have faulted.
class GpuStopped : public Error {
  using Error::Error;
};

/// Builds and runs kernels, for any number of threads. Tests replace it. A failure of the machine
/// is an Error.
class Bench {
 public:
  virtual ~Bench() = default;
  /// They are all PTX, or all C++.
  virtual BuiltKernels build(const HuntTarget& target, const Kernels& kernels,
                             const BuildSettings& settings) = 0;
  /// For each of the module's entries, in their order. Throws GpuStopped.
  virtual std::vector<Returned> run(const HuntTarget& target, const Module& module,
                                    const Kernels& kernels) = 0;
  /// What the host compiler makes of them, under UBSan. Throws Error if that fails.
  virtual std::vector<kernel::Results> run_on_host(const HuntTarget& target,
                                                   const Kernels& kernels) = 0;
  /// The CPU time that all its builds have taken so far.
  virtual double tool_seconds() const { return 0; }
};

class Context;

/// Real tools and GPUs. A launch may take `timeout` seconds.
std::unique_ptr<Bench> make_tool_bench(Context& context, double timeout);

}  // namespace curepro
