#pragma once

#include "model/history.hpp"
#include "workflow/engine/matrix.hpp"

namespace curepro {

/// What a bisection asks of each toolkit.
class Prober {
 public:
  virtual ~Prober() = default;
  virtual std::vector<Evidence> probe(const Toolkits& toolkits) = 0;
  /// Whether what a toolkit showed has to be checked, given all that has been seen since.
  enum class Place { beside_transition, elsewhere };
  virtual bool doubts(const Evidence& evidence, Place place) const = 0;
  /// Does that check.
  virtual Evidence probe_again(const ToolkitPtr& toolkit) = 0;
  /// What is known of a release without its toolkit; sets the stop's toolchain and evidence.
  virtual void recall(Stop& /*stop*/) const {}
  virtual bool predicts_bug(const CudaVersion& /*version*/) const { return false; }
  /// The bisection is over, and need not be resumed.
  virtual void finish() {}
};

/// Measures `cell` on each toolkit. `known` records serve where a toolkit or a GPU is lacking.
std::unique_ptr<Prober> make_case_prober(Context& context, CellRequest cell, Records known,
                                         OnRecord on_record);

/// Of a release that such an obstacle keeps from being judged.
Lack lack_for(Reason reason);

}  // namespace curepro
