#include "workflow/crosscheck/slice_pass.hpp"

#include <condition_variable>
#include <fstream>

#include "kernel/slice/rounds.hpp"
#include "util/interrupt.hpp"
#include "util/work_queue.hpp"

namespace curepro {
namespace {

/// Starting ptxas takes as long as a few slices do.
constexpr size_t slices_in_a_batch = 96;

/// The functions of all the units in turn, for any number of threads.
class FunctionFeed {
 public:
  FunctionFeed(const std::vector<PtxUnit>& units, Strings& damage)
      : units_(units), damage_(damage) {}

  std::optional<std::pair<size_t, kernel::PtxFunction>> next() {
    const std::lock_guard lock(mutex_);
    for (; unit_ < units_.size(); ++unit_, reader_.reset()) {
      try {
        if (!reader_) {
          in_ = std::ifstream(units_[unit_].file, std::ios::binary);
          if (!in_) throw Error("its PTX cannot be read: {}", errno_text());
          reader_.emplace(in_);
        }
        if (auto function = reader_->next()) return std::pair{unit_, std::move(*function)};
      } catch (const Error& error) {
        damage_[unit_] = error.what();
      }
    }
    return std::nullopt;
  }

 private:
  const std::vector<PtxUnit>& units_;
  Strings& damage_;
  std::mutex mutex_;
  size_t unit_ = 0;
  std::ifstream in_;
  std::optional<kernel::PtxReader> reader_;
};

/// Each thread cuts functions while there are any, and builds a batch whenever one is full.
class SliceWork {
 public:
  SliceWork(Bench& bench, const HuntTarget& target, const SliceCache& cache, SlicePass& pass,
            int threads)
      : bench_(bench), target_(target), cache_(cache), pass_(pass), threads_(threads) {}

  std::function<void(const std::string&, const Slice&)> on_distinct;
  Notify notify;

  void work(FunctionFeed& feed) try {
    while (const auto next = start_cutting(feed)) {
      const kernel::PtxFunction& function = next->second;
      const size_t checked =
          kernel::cut_slices(function, [&](const Slice& slice) { return take(function, slice); });
      std::unique_lock lock(mutex_);
      ++pass_.counts.functions;
      pass_.counts.instructions += function.instructions.size();
      pass_.counts.checked += checked;
      pass_.checked[next->first] += checked;
      --cutting_;
      changed_.notify_all();
      while (waiting_.size() >= slices_in_a_batch) run_batch(lock, slices_in_a_batch);
    }
    help_with_the_rest();
  } catch (...) {
    const std::lock_guard lock(mutex_);
    has_failed_ = true;
    changed_.notify_all();
    throw;
  }

 private:
  std::optional<std::pair<size_t, kernel::PtxFunction>> start_cutting(FunctionFeed& feed) {
    throw_if_interrupted();
    std::unique_lock lock(mutex_);
    if (has_failed_) return std::nullopt;
    ++cutting_;
    lock.unlock();
    auto next = feed.next();
    lock.lock();
    if (!next) --cutting_;
    changed_.notify_all();
    return next;
  }

  /// One long function keeps all the threads busy too.
  void help_with_the_rest() {
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [&] {
        return has_failed_ || cutting_ == 0 || waiting_.size() >= slices_in_a_batch;
      });
      if (has_failed_ || waiting_.empty()) return;
      const size_t share = cutting_ == 0 ? waiting_.size() / threads_ : slices_in_a_batch;
      run_batch(lock, std::clamp(share, slices_in_a_batch / 3, slices_in_a_batch));
    }
  }

  bool take(const kernel::PtxFunction& function, const Slice& slice) {
    std::string digest = slice.digest();
    std::unique_lock lock(mutex_);
    if (pass_.unexercised.contains(digest)) return false;
    if (!seen_.contains(digest)) {
      lock.unlock();
      throw_if_interrupted();
      const bool is_cached = cache_.has(digest);
      const bool is_worth_running = is_cached || kernel::is_exercised(slice);
      lock.lock();
      if (!is_worth_running) {
        pass_.unexercised.insert(std::move(digest));
        return false;
      }
      if (seen_.insert(digest).second) add_distinct(function, slice, is_cached);
    }
    ++pass_.counts.slices;
    if (waiting_.size() >= 2 * threads_ * slices_in_a_batch) run_batch(lock, slices_in_a_batch);
    return true;
  }

  void add_distinct(const kernel::PtxFunction& function, const Slice& slice, bool is_cached) {
    ++pass_.counts.distinct;
    if (on_distinct) on_distinct(function.name, slice);
    if (is_cached) {
      ++pass_.counts.cached;
      return;
    }
    waiting_.push_back(slice);
    if (waiting_.size() >= slices_in_a_batch) changed_.notify_one();
  }

  void run_batch(std::unique_lock<std::mutex>& lock, size_t size) {
    const auto first = waiting_.end() - static_cast<long>(std::min(size, waiting_.size()));
    std::vector<Slice> batch(std::make_move_iterator(first),
                             std::make_move_iterator(waiting_.end()));
    waiting_.erase(first, waiting_.end());
    notify.progress(fmt::format("{} in {} so far", plural(pass_.counts.distinct, "distinct slice"),
                                plural(pass_.counts.functions, "function")));
    lock.unlock();
    std::vector<SliceResult> results = run_slices(bench_, target_, batch);
    Strings right;
    for (size_t i = 0; i < batch.size(); ++i) {
      if (results[i].is_right()) right.push_back(batch[i].digest());
    }
    cache_.add(right);
    lock.lock();
    for (size_t i = 0; i < batch.size(); ++i) {
      if (!results[i].is_right())
        pass_.troubled[batch[i].digest()] = {batch[i], std::move(results[i])};
    }
  }

  Bench& bench_;
  const HuntTarget& target_;
  const SliceCache& cache_;
  SlicePass& pass_;
  size_t threads_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::unordered_set<std::string> seen_;
  std::vector<Slice> waiting_;
  int cutting_ = 0;
  bool has_failed_ = false;
};

}  // namespace

SlicePass pass_over_slices(
    Bench& bench, const HuntTarget& target, const std::vector<PtxUnit>& units,
    const SliceCache& cache, int threads, const Notify& notify,
    const std::function<void(const std::string&, const Slice&)>& on_distinct) {
  SlicePass pass{.checked = std::vector<size_t>(units.size()), .damage = Strings(units.size())};
  FunctionFeed feed(units, pass.damage);
  SliceWork work(bench, target, cache, pass, threads);
  work.on_distinct = on_distinct;
  work.notify = notify;
  WorkQueue cores(threads);
  for (int i = 0; i < threads; ++i) cores.add([&] { work.work(feed); });
  cores.finish();
  return pass;
}

}  // namespace curepro
