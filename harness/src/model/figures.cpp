#include "model/figures.hpp"

#include <map>

#include "util/lists.hpp"
#include "util/units.hpp"

namespace curepro {

double KernelFigures::figure(Metric metric) const {
  static const std::map<Metric, uint64_t KernelFigures::*> fields{
      {Metric::registers, &KernelFigures::registers},
      {Metric::stack, &KernelFigures::stack},
      {Metric::spill_stores, &KernelFigures::spill_stores},
      {Metric::spill_loads, &KernelFigures::spill_loads},
      {Metric::shared, &KernelFigures::shared},
      {Metric::code_size, &KernelFigures::code_size}};
  return static_cast<double>(this->*fields.at(metric));
}

double Figures::figure(Metric metric) const {
  if (metric == Metric::compile_seconds) return seconds.empty() ? 0 : std::ranges::min(seconds);
  return static_cast<double>(metric == Metric::compile_memory ? memory : output_size);
}

void Figures::add_compile(const Figures& step) {
  seconds.resize(step.seconds.size());
  for (size_t i = 0; i < seconds.size(); ++i) seconds[i] += step.seconds[i];
  memory = std::max(memory, step.memory);
  output_size += step.output_size;
  append(kernels, step.kernels);
}

void Figures::add_link(const Figures& step) {
  Figures linked = step;
  for (KernelFigures& kernel : linked.kernels) {
    const auto is_same = [&](const KernelFigures& other) {
      return other.symbol == kernel.symbol && other.arch == kernel.arch;
    };
    // nvlink says nothing of spills, and changes none.
    if (const KernelFigures* compiled = first_where(kernels, is_same)) {
      kernel.spill_stores = std::max(kernel.spill_stores, compiled->spill_stores);
      kernel.spill_loads = std::max(kernel.spill_loads, compiled->spill_loads);
    }
    std::erase_if(kernels, is_same);
  }
  // It drops those that nothing can launch.
  if (!linked.kernels.empty()) std::erase_if(kernels, std::mem_fn(&KernelFigures::provisional));
  add_compile(linked);
  output_size = step.output_size;
}

std::string FigureLimit::text() const {
  return fmt::format(
      "{}{} above {}", name_of(metric), kernel ? fmt::format(" of /{}/", kernel->source()) : "",
      is_relative ? fmt::format("{} times the control's", above) : figure_text(metric, above));
}

std::string figure_text(Metric metric, double value) {
  if (metric == Metric::compile_seconds) return fmt::format("{:.2f} s", value);
  if (metric == Metric::registers) return fmt::format("{:.0f}", value);
  return has(kernel_metrics, metric) ? fmt::format("{:.0f} bytes", value)
                                     : format_size(static_cast<uint64_t>(value));
}

}  // namespace curepro
