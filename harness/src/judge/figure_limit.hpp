#pragma once

#include <span>

#include "model/observation.hpp"

namespace curepro {

/// The kernel that the limit is about and that has the most of its metric; null if there is none.
const KernelFigures* worst_kernel(const FigureLimit& limit, const Figures& figures);

/// Nothing if no kernel is one that the limit is about.
std::optional<double> figure_under(const FigureLimit& limit, const Figures& figures);

/// What a relative limit is relative to: the first control that built or, if there is none, the
/// first workaround. `trials` start with the subject. Null if there is neither.
const Figures* control_figures(std::span<const Observation> trials);

/// The limit in the metric's own unit; nothing if it is relative and the control has no figure.
std::optional<double> threshold_of(const FigureLimit& limit, const Figures* control);

struct FigureFinding {
  enum class Outcome { within, above, noisy, no_kernel, unknown };
  Outcome outcome;
  std::string text;
};

FigureFinding hold_to(const FigureLimit& limit, const Figures& figures, const Figures* control);

/// Drops the kernels that decide none of the row's symptoms, since a record may not be long.
void keep_deciding_kernels(const Variant& row, Figures& figures);

}  // namespace curepro
