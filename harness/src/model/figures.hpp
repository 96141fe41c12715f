#pragma once

#include <optional>

#include "util/names.hpp"
#include "util/pattern.hpp"

namespace curepro {

enum class Metric {
  registers,
  stack,
  spill_stores,
  spill_loads,
  shared,
  code_size,
  compile_seconds,
  compile_memory,
  output_size
};

template <>
struct Names<Metric> {
  static constexpr std::array all{"registers",       "stack",          "spill_stores",
                                  "spill_loads",     "shared",         "code_size",
                                  "compile_seconds", "compile_memory", "output_size"};
};

inline constexpr std::array kernel_metrics{Metric::registers,    Metric::stack,
                                           Metric::spill_stores, Metric::spill_loads,
                                           Metric::shared,       Metric::code_size};
/// Those that a device link can change.
inline constexpr std::array linked_metrics{Metric::registers, Metric::stack, Metric::shared};
inline constexpr std::array build_metrics{Metric::compile_seconds, Metric::compile_memory,
                                          Metric::output_size};

/// What one kernel takes on one architecture. All but the registers are bytes.
struct KernelFigures {
  std::string name;  ///< demangled, and with no namespace that only tells a version
  std::string symbol;
  std::string arch;
  uint64_t registers = 0;
  uint64_t stack = 0;
  uint64_t spill_stores = 0;
  uint64_t spill_loads = 0;
  uint64_t shared = 0;
  uint64_t code_size = 0;
  bool provisional = false;  ///< relocatable, so that the device link can still change it

  double figure(Metric metric) const;
};

/// What a build step, or a whole build, costs and makes.
struct Figures {
  std::vector<double> seconds;  ///< of CPU time, for each time that it was built
  uint64_t memory = 0;          ///< the most that one process had resident
  uint64_t output_size = 0;
  std::vector<KernelFigures> kernels;

  /// Of a build metric. The time is the least, since noise only adds to it.
  double figure(Metric metric) const;
  void add_compile(const Figures& step);
  void add_link(const Figures& step);
};

/// A figure that is a symptom once it is too high.
struct FigureLimit {
  Metric metric = Metric::registers;
  std::optional<Pattern> kernel;
  double above = 0;
  bool is_relative = false;  ///< `above` is a multiple of the control's figure

  /// "stack of /gemm/ above 512 bytes".
  std::string text() const;
};

/// "40", "512 bytes", "1.25 s".
std::string figure_text(Metric metric, double value);

}  // namespace curepro
