#pragma once

#include <map>

#include "model/figures.hpp"

namespace curepro {

/// Reads what ptxas and nvlink say of each kernel under -v.
class ResourceLog {
 public:
  /// The flags of nvcc that make them say it. --resource-usage is silent under -rdc.
  static constexpr std::array flags{"-Xptxas=-v", "-Xnvlink=-v"};

  /// True for a line of such a report. It also has to see the commands that `nvcc -v` announces.
  bool take(std::string_view line);

  /// With no `name` and no `code_size` yet.
  const std::vector<KernelFigures>& kernels() const { return kernels_; }

 private:
  bool take_of_ptxas(std::string_view text);
  bool take_of_nvlink(std::string_view text);
  KernelFigures& kernel_for(const std::string& symbol, const std::string& arch);

  std::vector<KernelFigures> kernels_;
  std::map<std::pair<std::string, std::string>, size_t> places_;
  std::optional<size_t> current_;
  bool frame_is_its_own_ = false;  ///< and not that of a function which it calls
  std::string linked_arch_;
};

}  // namespace curepro
