#include "workflow/project/resource_changes.hpp"

#include "judge/resources.hpp"
#include "util/lists.hpp"

namespace curepro {
namespace {

/// The first that is not zero says whether the kernel is hurt or helped.
using Harm = std::array<double, 6>;

Harm harm_of(const KernelChange& change) {
  const auto rise = [&](Metric metric) {
    const double before = change.before.figure(metric);
    const double after = change.after.figure(metric);
    return is_jump(metric, before, after) ? after - before : 0;
  };
  return {rise(Metric::spill_stores) + rise(Metric::spill_loads),
          rise(Metric::stack),
          occupancy_of(change.before).value_or(0) - occupancy_of(change.after).value_or(0),
          rise(Metric::shared),
          rise(Metric::registers),
          rise(Metric::code_size)};
}

class ResourceComparison {
 public:
  void add(const FileOutcome& file) {
    ++result_.files;
    for (const Metric metric : build_metrics) {
      auto& [before, after] = result_.totals[metric];
      const auto join_in = [&](double& total, const Figures& figures) {
        const double value = figures.figure(metric);
        total = metric == Metric::compile_memory ? std::max(total, value) : total + value;
      };
      join_in(before, *file.old_figures);
      join_in(after, *file.figures);
    }
    for (const KernelSeries& series : match_kernels({&*file.old_figures, &*file.figures})) {
      const KernelChange change{series[0] != nullptr ? *series[0] : KernelFigures{},
                                series[1] != nullptr ? *series[1] : KernelFigures{}};
      // Many files have their own copy of one template's kernel.
      std::string key = change.before.name + change.after.name + last_of(series).arch;
      for (const Metric metric : kernel_metrics)
        key += fmt::format(" {} {}", change.before.figure(metric), change.after.figure(metric));
      const auto [place, is_new] = places_.try_emplace(key, changes_.size());
      if (is_new) changes_.push_back(change);
      add_once(changes_[place->second].files, file.file);
    }
  }

  ResourceChanges result() && {
    for (const Metric metric : kernel_metrics) result_.totals[metric];
    for (KernelChange& change : changes_) sort_in(std::move(change));
    std::ranges::stable_sort(result_.hurt, std::greater(), harm_of);
    std::ranges::stable_sort(result_.helped, std::less(), harm_of);
    return std::move(result_);
  }

 private:
  void sort_in(KernelChange change) {
    if (change.before.symbol.empty()) return result_.added.push_back(std::move(change));
    if (change.after.symbol.empty()) return result_.gone.push_back(std::move(change));
    ++result_.kernels;
    if (change.after.provisional) ++result_.provisional;
    for (const Metric metric : kernel_metrics) {
      result_.totals[metric].first += change.before.figure(metric);
      result_.totals[metric].second += change.after.figure(metric);
    }
    const Harm harm = harm_of(change);
    if (harm > Harm{}) {
      result_.hurt.push_back(std::move(change));
    } else if (harm != Harm{}) {
      result_.helped.push_back(std::move(change));
    }
  }

  ResourceChanges result_;
  std::vector<KernelChange> changes_;
  std::map<std::string, size_t> places_;
};

}  // namespace

ResourceChanges compare_resources(const std::vector<FileOutcome>& files) {
  ResourceComparison comparison;
  for (const FileOutcome& file : files) {
    if (file.old_figures && file.figures) comparison.add(file);
  }
  return std::move(comparison).result();
}

}  // namespace curepro
