#include "workflow/author/quiet_symptom.hpp"

#include <cmath>

#include "judge/figure_limit.hpp"
#include "judge/resources.hpp"
#include "workflow/author/printed.hpp"

namespace curepro {
namespace {

struct Gap {
  double low = 0;
  double high = 0;

  double width() const { return high - low; }
};

/// A time counts as a multiple of the control's.
Gap widest_gap(const FigureLimit& limit, const std::vector<Sample>& samples) {
  std::vector<double> values;
  for (const Sample& sample : samples) {
    const auto value = sample.correct() && sample.figures() != nullptr
                           ? figure_under(limit, *sample.figures())
                           : std::nullopt;
    const auto unit = threshold_of(limit, control_figures(sample.record.observations));
    if (value && unit) values.push_back(*value / *unit);
  }
  std::ranges::sort(values);
  Gap widest;
  for (size_t i = 1; i < values.size(); ++i) {
    const Gap gap{values[i - 1], values[i]};
    if (is_jump(limit.metric, gap.low, gap.high) && gap.width() > widest.width()) widest = gap;
  }
  return widest;
}

/// For each kernel that every build has, a pattern by its bare name, and then by its whole names.
std::vector<std::optional<Pattern>> kernel_patterns(const std::vector<Sample>& samples) {
  std::vector<const Figures*> builds;
  for (const Sample& sample : samples) {
    if (sample.figures() != nullptr) builds.push_back(sample.figures());
  }
  Strings bare;
  Strings whole;
  for (const KernelSeries& series : match_kernels(builds)) {
    if (has(series, nullptr)) continue;
    add_once(bare, R"(\b)" + escape_pattern(bare_name(series[0]->name)) + R"(\b)");
    Strings names;
    for (const KernelFigures* kernel : series)
      add_once(names, "^" + escape_pattern(kernel->name) + "$");
    add_once(whole, join(names, "|"));
  }
  append(bare, whole);
  std::vector<std::optional<Pattern>> patterns;
  for (const std::string& source : bare) patterns.emplace_back(Pattern(source));
  patterns.emplace_back();
  return patterns;
}

}  // namespace

FigureLimit limit_at_jump(Metric metric, const std::optional<Pattern>& kernel,
                          const std::vector<Sample>& samples) {
  const bool is_time = metric == Metric::compile_seconds;
  FigureLimit best{metric, kernel, 1, is_time};
  Gap widest;
  std::vector patterns{kernel};
  if (!kernel && has(kernel_metrics, metric)) patterns = kernel_patterns(samples);
  for (const auto& pattern : patterns) {
    const Gap gap = widest_gap({metric, pattern, 1, is_time}, samples);
    if (gap.width() <= widest.width()) continue;
    widest = gap;
    best.kernel = pattern;
  }
  if (widest.width() == 0)
    throw Error("{} jumps between no two toolkits{}, so there is no case to write", name_of(metric),
                kernel ? fmt::format(" in a kernel whose name has /{}/", kernel->source()) : "");
  best.above = is_time ? std::max(1.0, std::round(10 * std::sqrt(widest.low * widest.high)) / 10)
                       : std::floor((widest.low + widest.high) / 2);
  return best;
}

void fail_on_figure(const FigureLimit& limit, std::vector<Sample>& samples) {
  using enum FigureFinding::Outcome;
  for (Sample& sample : samples) {
    if (!sample.correct() || sample.figures() == nullptr) continue;
    const auto [outcome, text] =
        hold_to(limit, *sample.figures(), control_figures(sample.record.observations));
    if (outcome == above) {
      sample.failure = {.step = Phase::inspect, .text = limit.text(), .figure = limit};
    } else if (outcome != within) {
      sample.unjudged = text;
    }
  }
}

std::string fail_on_acceptance(const Sample& good, std::vector<Sample>& samples) {
  const Signature rejection = *good.failure;
  if (!good.is_rejected() || !invocation_mistake(*good.failed_step()).empty())
    throw Error("--good: {} does not reject the code itself, but fails otherwise: {}",
                good.record.toolchain, rejection.text);
  for (Sample& sample : samples) {
    if (sample.built() && sample.record.verdict != Verdict::broken) {
      sample.unjudged.clear();
      sample.printed.reset();
      sample.failure = {.step = rejection.step, .text = "the code is accepted", .accepted = true};
    } else if (sample.is_rejected()) {
      // An older toolkit that lacks a flag or a header is skipped later on.
      if (&sample < &good && !invocation_mistake(*sample.failed_step()).empty()) continue;
      // Another error may hide that the code would be accepted.
      if (!sample.failure->same_failure(rejection))
        sample.unjudged = "it is rejected for another reason: " + sample.failure->text;
      sample.failure.reset();
    }
  }
  return rejection.pattern;
}

std::optional<OutputRule> rule_for_output(const std::vector<Sample>& samples, const Sample* right) {
  const auto can_compare = [](auto& sample) {
    return sample.printed && sample.printed->is_comparable;
  };
  if (right == nullptr) right = first_where(samples, can_compare);
  if (right == nullptr || !can_compare(*right)) return std::nullopt;
  std::vector<const Printed*> others;
  for (const Sample& sample : samples) {
    if (can_compare(sample) && sample.printed->lines != right->printed->lines)
      others.push_back(&*sample.printed);
  }
  if (others.empty()) return std::nullopt;
  OutputRule rule{Pattern(pattern_of_whole(*right->printed, others))};
  for (const Printed* wrong : others) {
    std::vector<const Printed*> rest = others;
    std::erase_if(rest, [&](const Printed* other) { return other->lines == wrong->lines; });
    rest.push_back(&*right->printed);
    const Strings difference = printed_difference(*right->printed, *wrong);
    const std::string* own = first_where(difference, [](auto& line) { return line[0] == '+'; });
    rule.wrong.push_back({.step = Phase::run,
                          .exit = 0,
                          .pattern = pattern_apart(*wrong, rest),
                          .text = own != nullptr
                                      ? "the program prints: " + shorten(own->substr(2), 160)
                                      : "the program prints less, or in another order"});
  }
  return rule;
}

void fail_on_output(const OutputRule& rule, std::vector<Sample>& samples) {
  for (Sample& sample : samples) {
    if (!sample.correct() || !sample.printed) continue;
    const auto all_runs_have = [&](const Pattern& pattern) {
      return all_of(sample.record.observations[0].runs,
                    [&](const StepResult& run) { return pattern.found_in(run.output); });
    };
    const Signature* wrong =
        first_where(rule.wrong, [&](auto& known) { return all_runs_have(Pattern(known.pattern)); });
    if (wrong != nullptr) {
      sample.failure = *wrong;
    } else if (!all_runs_have(rule.right)) {
      sample.unjudged = "the program prints what is neither right nor known to be wrong";
    }
  }
}

}  // namespace curepro
