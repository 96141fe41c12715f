#pragma once

#include <mutex>

#include "util/error.hpp"
#include "util/lists.hpp"
#include "workflow/crosscheck/ptx_unit.hpp"

namespace curepro {

/// The inputs so far, with their PTX in files, for any number of threads.
class PtxStore {
 public:
  explicit PtxStore(fs::path folder) : folder_(std::move(folder)) {}

  size_t add_input(CheckedInput input) {
    const std::lock_guard lock(mutex_);
    all_.inputs.push_back(std::move(input));
    return all_.inputs.size() - 1;
  }

  void add_problem(size_t input, const std::string& problem) {
    const std::lock_guard lock(mutex_);
    if (!problem.empty()) add_once(all_.inputs.at(input).problems, problem);
  }

  void add_unit(PtxUnit unit) {
    const std::lock_guard lock(mutex_);
    all_.units.push_back(std::move(unit));
  }

  fs::path new_file(std::string_view extension = ".ptx") {
    const std::lock_guard lock(mutex_);
    return folder_ / fmt::format("{}{}", ++files_, extension);
  }

  PtxInputs all() && {
    std::ranges::stable_sort(all_.units, {}, &PtxUnit::input);
    return std::move(all_);
  }

 private:
  fs::path folder_;
  std::mutex mutex_;
  PtxInputs all_;
  size_t files_ = 0;
};

}  // namespace curepro
