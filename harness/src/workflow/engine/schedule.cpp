#include "workflow/engine/schedule.hpp"

#include "source/includes.hpp"
#include "toolchain/home.hpp"
#include "util/json.hpp"
#include "util/lists.hpp"

namespace curepro {
namespace {

Json known_durations() {
  Json durations = read_cached_json(cache_path(CachePart::durations));
  return durations.is_object() ? durations : Json::object();
}

/// With no history: library headers and several sources are what makes a build slow.
double guess_seconds(const Subject& subject) {
  static const Pattern heavy_header(R"(\A(?:thrust/|cub/|cuda/|Kokkos))");
  const bool heavy = any_of(subject.owner->files, [](auto& file) {
    return any_of(headers_named_in(file.second.content),
                  [](const HeaderName& header) { return heavy_header.found_in(header.name); });
  });
  return static_cast<double>(subject.variant->build.sources.size() *
                             (1 + controls_of(subject).size())) *
         (heavy ? 4 : 1);
}

}  // namespace

Schedule::Schedule(const CellRequests& requests, int threads) : threads_(threads) {
  const Json durations = known_durations();
  for (const CellRequest& request : requests) {
    const auto [row, is_new] = cell_seconds_.try_emplace(request.subject.name());
    if (is_new) {
      const Json known = durations.value(row->first, Json());
      row->second = known.is_number() ? known.get<double>() : guess_seconds(request.subject);
    }
    left_ += row->second;
  }
}

void Schedule::put_in_order(CellRequests& requests) const {
  std::ranges::stable_sort(requests, {}, [&](const CellRequest& request) {
    return std::pair(!request.gpu && needs_gpu(request), -cell_seconds_.at(request.subject.name()));
  });
}

double Schedule::seconds_left() const {
  // The forecast counts as half a minute of evidence, so that the first cells do not swing it.
  constexpr double trust = 30;
  return std::max(0.0, left_) * (trust + (built_ > 0 ? clock_.seconds() : 0)) /
         (trust * threads_ + built_);
}

void Schedule::finish(const Record& record) {
  const double seconds = cell_seconds_[record.name()];
  left_ -= seconds;
  if (!record.cached && !record.observations.empty()) built_ += seconds;
}

void Schedule::remember(const Records& records) {
  Json learned = Json::object();
  for (const Record& record : records) {
    if (!record.cached && !record.observations.empty()) learned[record.name()] = record.seconds;
  }
  if (learned.empty()) return;
  Json durations = known_durations();
  durations.update(learned);
  write_cached_json(cache_path(CachePart::durations), durations);
}

}  // namespace curepro
