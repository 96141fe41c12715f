#include "workflow/hunt/feed.hpp"

namespace curepro {

Feed::Feed(const HuntScope& scope, const kernel::Generator& generator, int threads, size_t targets)
    : scope_(scope),
      generator_(generator),
      threads_(threads),
      targets_(static_cast<double>(targets)),
      next_(scope.first + scope.shard.index - 1) {
  if (const std::optional<uint64_t> count = scope.count ? scope.count : generator.length())
    end_ = scope.first + *count;
}

size_t Feed::batch_size(kernel::Sort sort) const {
  const bool is_ptx = sort == kernel::Sort::ptx;
  const uint64_t left = (end_ - next_) / scope_.shard.count;
  const double least = is_ptx ? 20 : 100;
  double size = std::min(is_ptx ? 400 : 600.0, static_cast<double>(left) / threads_ / 1.5);
  const double seconds_for_one = (is_ptx ? 0.004 : 0.012) * targets_;
  if (scope_.seconds)
    size = std::min(size, (*scope_.seconds - clock_.seconds()) / 2 / seconds_for_one);
  return static_cast<size_t>(std::max(size, least));
}

std::vector<uint64_t> Feed::next() {
  const std::lock_guard lock(mutex_);
  if (scope_.seconds && clock_.seconds() >= *scope_.seconds) return {};
  for (; next_ < end_; next_ += scope_.shard.count) {
    for (size_t sort = 0; sort < waiting_.size(); ++sort) {
      if (waiting_[sort].size() >= batch_size(static_cast<kernel::Sort>(sort)))
        return std::exchange(waiting_[sort], {});
    }
    waiting_.at(static_cast<size_t>(generator_.sort_of(next_))).push_back(next_);
  }
  // The slow sorts first.
  for (auto rest = waiting_.rbegin(); rest != waiting_.rend(); ++rest) {
    if (!rest->empty()) return std::exchange(*rest, {});
  }
  return {};
}

}  // namespace curepro
