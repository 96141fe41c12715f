#include "judge/figure_limit.hpp"

#include <set>

namespace curepro {
namespace {

using Outcome = FigureFinding::Outcome;

/// Every pair of a build and a build of the control has to say the same.
FigureFinding hold_time_to(double factor, const Figures& figures, const Figures& control) {
  const auto [fastest, slowest] = std::ranges::minmax(figures.seconds);
  const auto [control_fastest, control_slowest] = std::ranges::minmax(control.seconds);
  const std::string text = fmt::format(
      "it takes {:.2f} to {:.2f} s of CPU time to build, and the control {:.2f} to {:.2f} s",
      fastest, slowest, control_fastest, control_slowest);
  if (fastest > factor * control_slowest) return {Outcome::above, text};
  if (slowest <= factor * control_fastest) return {Outcome::within, text};
  return {Outcome::noisy, fmt::format("{}, which is on both sides of {} times", text, factor)};
}

bool awaits_link(const KernelFigures& kernel, Metric metric) {
  return kernel.provisional && has(linked_metrics, metric);
}

}  // namespace

const KernelFigures* worst_kernel(const FigureLimit& limit, const Figures& figures) {
  if (!has(kernel_metrics, limit.metric)) return nullptr;
  const KernelFigures* worst = nullptr;
  const auto rank = [&](const KernelFigures& kernel) {
    return std::pair(awaits_link(kernel, limit.metric), kernel.figure(limit.metric));
  };
  for (const KernelFigures& kernel : figures.kernels) {
    if ((!limit.kernel || limit.kernel->found_in(kernel.name)) &&
        (worst == nullptr || rank(kernel) > rank(*worst)))
      worst = &kernel;
  }
  return worst;
}

std::optional<double> figure_under(const FigureLimit& limit, const Figures& figures) {
  if (!has(kernel_metrics, limit.metric)) return figures.figure(limit.metric);
  const KernelFigures* worst = worst_kernel(limit, figures);
  return worst == nullptr ? std::nullopt : std::optional(worst->figure(limit.metric));
}

const Figures* control_figures(std::span<const Observation> trials) {
  for (const Role role : {Role::control, Role::workaround}) {
    for (const Observation& seen : trials) {
      if (seen.role == role && seen.built() && seen.figures) return &*seen.figures;
    }
  }
  return nullptr;
}

std::optional<double> threshold_of(const FigureLimit& limit, const Figures* control) {
  if (!limit.is_relative) return limit.above;
  const auto base = control == nullptr ? std::nullopt : figure_under(limit, *control);
  return base ? std::optional(*base * limit.above) : std::nullopt;
}

FigureFinding hold_to(const FigureLimit& limit, const Figures& figures, const Figures* control) {
  const std::optional<double> value = figure_under(limit, figures);
  if (!value)
    return {Outcome::no_kernel,
            limit.kernel ? fmt::format("no kernel's name has /{}/", limit.kernel->source())
                         : "it has no kernel in machine code"};
  const KernelFigures* kernel = worst_kernel(limit, figures);
  if (kernel != nullptr && awaits_link(*kernel, limit.metric))
    return {Outcome::unknown,
            R"(under -rdc, figures are final only after the link; write `emit = "device-link"`)"};
  if (limit.is_relative && control == &figures) return {Outcome::within, "it is the control"};
  const std::optional<double> threshold = threshold_of(limit, control);
  if (!threshold) return {Outcome::unknown, "no control has a figure to compare with"};
  if (limit.metric == Metric::compile_seconds) return hold_time_to(limit.above, figures, *control);

  const bool is_above = *value > *threshold;
  return {is_above ? Outcome::above : Outcome::within,
          fmt::format("{} is {}{}, {} {}", name_of(limit.metric), figure_text(limit.metric, *value),
                      kernel == nullptr ? "" : " in " + shorten(kernel->name, 80),
                      is_above ? "above" : "within", figure_text(limit.metric, *threshold))};
}

void keep_deciding_kernels(const Variant& row, Figures& figures) {
  std::set<const KernelFigures*> deciding;
  for (const Symptom& symptom : row.symptoms) {
    if (symptom.figure) deciding.insert(worst_kernel(*symptom.figure, figures));
  }
  std::vector<KernelFigures> kept;
  for (const KernelFigures& kernel : figures.kernels) {
    if (deciding.contains(&kernel)) kept.push_back(kernel);
  }
  figures.kernels = std::move(kept);
}

}  // namespace curepro
