#include "workflow/guards/timeline.hpp"

#include "judge/fit_range.hpp"
#include "toolchain/releases.hpp"
#include "util/lists.hpp"

namespace curepro {
namespace {

constexpr int majors_told_apart = 20;

/// The facts with each kind of CCCL that may come: a later patch, minor version or major one.
std::vector<Facts> with_later_cccl(const Facts& facts, const std::optional<Version>& newest) {
  if (!newest) return {facts};
  const Facts any_patch = facts.with(Fact::cccl_patch, {0, 99});
  return {
      facts.with(Fact::cccl_patch, {newest->third.value_or(0), 99}),
      any_patch.with(Fact::cccl_minor, {newest->minor + 1, 99}),
      any_patch.with(Fact::cccl_minor, {0, 99}).with(Fact::cccl_major, {newest->major + 1, 99})};
}

void add_future(std::vector<Moment>& moments) {
  const Version newest = moments.back().version.nvcc;
  const std::optional<Version> cccl = cccl_of(newest);
  const Facts update = with_later_cccl(nvcc_facts({newest.series(), cccl}), cccl)[0];
  moments.push_back(
      {{newest}, update.with(Fact::cuda_build, {newest.third.value_or(0), 399}), true});
  for (int major = newest.major; major <= majors_told_apart + 1; ++major) {
    for (int minor = major == newest.major ? newest.minor + 1 : 0; minor <= 9; ++minor) {
      Facts facts = nvcc_facts({Version{major, minor}, cccl});
      if (major > majors_told_apart) facts = facts.with(Fact::cuda_major, {major, 99});
      for (const Facts& each : with_later_cccl(facts, cccl))
        moments.push_back({{{major, minor}}, each, true});
    }
  }
}

}  // namespace

bool Moment::may_be_in(const Range& range) const {
  if (!version.updates.empty()) return range.contains(version) != Truth::no;
  const Span builds = facts[Fact::cuda_build];
  std::vector<int64_t> tried{builds.low, builds.high};
  for (const Version& bound : range.landmarks()) {
    if (bound.third && *bound.third > builds.low) tried.push_back(*bound.third);
  }
  return any_of(tried, [&](int64_t build) {
    return range.contains({{version.nvcc.major, version.nvcc.minor, build}}) != Truth::no;
  });
}

const std::vector<Moment>& timeline() {
  static const std::vector<Moment> moments = [] {
    std::vector<Moment> made;
    for (CudaVersion version : all_versions()) {
      if (release_of(version) == nullptr) version = {version.nvcc.series()};
      made.push_back({version, nvcc_facts({version.nvcc, cccl_of(version.nvcc)})});
    }
    add_future(made);
    return made;
  }();
  return moments;
}

Moments moments_in(const Range& range) {
  Moments moments;
  for (const Moment& moment : timeline()) {
    // A range that ends with a known release, or with its build, takes in no later update.
    const bool is_next_update = moment.is_future && moment.version.nvcc.third;
    const CudaVersion last_update{{moment.version.nvcc.major, moment.version.nvcc.minor, 399}, {9}};
    moments.push_back(is_next_update ? range.contains(last_update) == Truth::yes
                                     : moment.may_be_in(range));
  }
  return moments;
}

Facts nvcc_facts(const VersionPoint& point) {
  return Facts(point).with(Fact::is_nvcc, Span::exactly(1)).with(Fact::uses_cuda, Span::exactly(1));
}

std::string range_where(const std::function<Truth(const Moment&)>& test) {
  std::vector<Sight> sights;
  for (const Moment& moment : timeline()) {
    if (moment.is_future) break;
    if (const Truth truth = test(moment); truth != Truth::unknown)
      sights.push_back({moment.version, truth == Truth::yes});
  }
  const std::string range = fit_range(sights);
  return range.empty() ? "none" : range;
}

}  // namespace curepro
