#include "judge/resources.hpp"

#include <map>

#include "toolchain/architectures.hpp"
#include "util/lists.hpp"

namespace curepro {
namespace {

/// Joins the series of one bare name if no build has two of them.
void join_renamed(std::vector<KernelSeries>& all) {
  std::map<std::pair<std::string, std::string>, std::vector<KernelSeries*>> partial;
  for (KernelSeries& series : all) {
    if (has(series, nullptr))
      partial[{bare_name(last_of(series).name), last_of(series).arch}].push_back(&series);
  }
  for (const auto& [key, alike] : partial) {
    KernelSeries joined(alike[0]->size());
    bool is_unique = true;
    for (const KernelSeries* series : alike) {
      for (size_t i = 0; i < joined.size(); ++i) {
        if ((*series)[i] != nullptr && std::exchange(joined[i], (*series)[i]) != nullptr)
          is_unique = false;
      }
    }
    if (!is_unique) continue;
    for (KernelSeries* series : alike) series->clear();
    *alike[0] = joined;
  }
  std::erase(all, KernelSeries{});
}

}  // namespace

std::vector<KernelSeries> match_kernels(const std::vector<const Figures*>& builds) {
  std::vector<KernelSeries> all;
  // Static kernels of several files can share a name.
  std::multimap<std::pair<std::string, std::string>, size_t> places;
  for (size_t i = 0; i < builds.size(); ++i) {
    for (const KernelFigures& kernel : builds[i]->kernels) {
      const auto [first, end] = places.equal_range({kernel.name, kernel.arch});
      auto place = std::find_if(first, end, [&](auto& known) { return !all[known.second][i]; });
      if (place == end) {
        place = places.emplace(std::pair(kernel.name, kernel.arch), all.size());
        all.emplace_back(builds.size());
      }
      all[place->second][i] = &kernel;
    }
  }
  join_renamed(all);
  return all;
}

const KernelFigures& last_of(const KernelSeries& series) {
  return **std::find_if(series.rbegin(), series.rend(), std::identity());
}

std::string bare_name(const std::string& name) {
  const std::string plain = replace_all(name, "(anonymous namespace)", "");
  const Strings words = split(plain.substr(0, plain.find_first_of("<(")), " :");
  return words.empty() ? name : words.back();
}

bool is_jump(Metric metric, double before, double after) {
  static const std::map<Metric, double> least_ratios{{Metric::code_size, 1.1},
                                                     {Metric::output_size, 1.1},
                                                     {Metric::compile_memory, 1.25},
                                                     {Metric::compile_seconds, 1.5}};
  const double ratio = least_ratios.contains(metric) ? least_ratios.at(metric) : 1;
  return std::max(before, after) > ratio * std::min(before, after);
}

// Each partition of a multiprocessor gives its registers to a warp 256 at a time.
std::optional<double> occupancy_of(const KernelFigures& kernel) {
  const std::optional<Multiprocessor> limits = multiprocessor_of(kernel.arch);
  if (!limits) return std::nullopt;
  const auto per_warp = static_cast<int>((std::max<uint64_t>(kernel.registers, 1) + 7) / 8 * 256);
  const int most_warps = limits->threads / 32;
  const int warps = 65536 / limits->partitions / per_warp * limits->partitions;
  return static_cast<double>(std::min(warps, most_warps)) / most_warps;
}

}  // namespace curepro
