#pragma once

#include "workflow/author/try.hpp"

namespace curepro {

// Symptoms of code that builds and runs with the toolkits that have the bug.

/// The limit that parts the samples at the largest jump of the metric. Throws Error if there is no
/// jump.
FigureLimit limit_at_jump(Metric metric, const std::optional<Pattern>& kernel,
                          const std::vector<Sample>& samples);
/// Makes a failure of each correct sample that is above it.
void fail_on_figure(const FigureLimit& limit, std::vector<Sample>& samples);

/// Makes a failure of each sample that builds, and calls those correct that are rejected as `good`
/// is. Returns the pattern of that rejection. Throws Error if a crash or a mistake stopped `good`.
std::string fail_on_acceptance(const Sample& good, std::vector<Sample>& samples);

/// What a program has to print, and what it prints instead.
struct OutputRule {
  Pattern right;
  std::vector<Signature> wrong;
};

/// Nothing, if all print alike. `right` is the sample whose output is right; the oldest, if null.
std::optional<OutputRule> rule_for_output(const std::vector<Sample>& samples, const Sample* right);
/// Makes a failure of each correct sample that breaks it.
void fail_on_output(const OutputRule& rule, std::vector<Sample>& samples);

}  // namespace curepro
