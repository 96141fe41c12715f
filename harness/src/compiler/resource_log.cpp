#include "compiler/resource_log.hpp"

namespace curepro {
namespace {

uint64_t number_before(const Pattern& unit, std::string_view text) {
  const std::string digits = unit.capture(text);
  return digits.empty() ? 0 : std::stoull(digits);
}

/// "Used 24 registers, used 1 barriers, 80 bytes cumulative stack size, 256 bytes smem".
void take_usage(std::string_view text, KernelFigures& kernel) {
  static const Pattern registers(R"((\d{1,9}) registers)");
  static const Pattern shared(R"((\d{1,15}) bytes smem)");
  static const Pattern stack(R"((\d{1,15}) (?:bytes cumulative )?stack)");
  kernel.registers = number_before(registers, text);
  kernel.shared = number_before(shared, text);
  kernel.stack = std::max(kernel.stack, number_before(stack, text));
}

}  // namespace

bool ResourceLog::take(std::string_view line) {
  static const Pattern announced(R"(\A#\$ nvlink .*--arch[= ]"?(sm_\w+))");
  static const Pattern report(R"(\A(ptxas|nvlink) info *: (.*))");
  static const Pattern frame(
      R"(\A +(\d{1,15}) bytes stack frame, (\d{1,15}) bytes spill stores, (\d{1,15}) bytes spill loads)");
  if (line.starts_with("#$ nvlink")) linked_arch_ = announced.capture(line);
  if (const auto parts = report.groups(line))
    return (*parts)[1] == "ptxas" ? take_of_ptxas((*parts)[2]) : take_of_nvlink((*parts)[2]);
  const auto sizes = frame.groups(line);
  if (sizes && frame_is_its_own_) {
    KernelFigures& kernel = kernels_[*current_];
    kernel.stack = std::stoull((*sizes)[1]);
    kernel.spill_stores = std::stoull((*sizes)[2]);
    kernel.spill_loads = std::stoull((*sizes)[3]);
  }
  return sizes.has_value();
}

bool ResourceLog::take_of_ptxas(std::string_view text) {
  static const Pattern entry(R"(\ACompiling entry function '(.+)' for '(\w+)')");
  static const Pattern other(R"(\A(?:\d+ bytes gmem|Compile time =|Overriding ))");
  constexpr std::string_view properties = "Function properties for ";
  if (const auto names = entry.groups(text)) {
    kernel_for((*names)[1], (*names)[2]);
  } else if (text.starts_with(properties)) {
    frame_is_its_own_ = current_ && kernels_[*current_].symbol == text.substr(properties.size());
  } else if (text.starts_with("Used ") && current_) {
    take_usage(text, kernels_[*current_]);
  } else {
    return other.found_in(text);
  }
  return true;
}

bool ResourceLog::take_of_nvlink(std::string_view text) {
  static const Pattern entry(R"(\AFunction properties for '(.+)':(?: \(target: (\w+)\))?)");
  if (const auto names = entry.groups(text))
    kernel_for((*names)[1], (*names)[2].empty() ? linked_arch_ : (*names)[2]);
  if (text.starts_with("used ") && current_) take_usage(text, kernels_[*current_]);
  return true;
}

KernelFigures& ResourceLog::kernel_for(const std::string& symbol, const std::string& arch) {
  const auto [place, is_new] = places_.try_emplace({symbol, arch}, kernels_.size());
  if (is_new) kernels_.push_back({.symbol = symbol, .arch = arch});
  current_ = place->second;
  return kernels_[*current_];
}

}  // namespace curepro
