#pragma once

#include "source/expression.hpp"

namespace curepro {

/// A release as a guard meets it, in a build by nvcc. One that is older than the list of releases,
/// or is still to come, stands for all builds of its series.
struct Moment {
  CudaVersion version;
  Facts facts;
  bool is_future = false;

  /// Whether a toolkit that it stands for may be in the range.
  bool may_be_in(const Range& range) const;
};

/// Every release since 9.0, oldest first, and then those that may come.
const std::vector<Moment>& timeline();

/// Some of the timeline's moments, by their places in it.
using Moments = std::vector<bool>;
Moments moments_in(const Range& range);

/// The facts of a build by nvcc with these versions.
Facts nvcc_facts(const VersionPoint& point);

/// The range of the known releases where `test` gives yes; "none" if there are none. One where it
/// gives unknown may be in it or not.
std::string range_where(const std::function<Truth(const Moment&)>& test);

}  // namespace curepro
