#include "workflow/hunt/hunt.hpp"

#include <cmath>

#include "model/arch.hpp"
#include "util/shell.hpp"
#include "util/work_queue.hpp"
#include "workflow/hunt/feed.hpp"

namespace curepro {

kernel::Generator HuntScope::generator(const std::string& arch) const {
  kernel::Features chosen;
  for (const std::string& name : features) chosen.push_back(parse_name<kernel::Feature>(name));
  using Mode = kernel::Generator::Mode;
  return {seed, chosen, arch_number(arch), each_operation ? Mode::each_operation : Mode::random};
}

Strings HuntScope::arguments() const {
  Strings words{"hunt", "--seed", std::to_string(seed)};
  if (!features.empty()) append(words, {"--features", join(features, ",")});
  if (each_operation) words.emplace_back("--each-operation");
  return words;
}

namespace {

Tally empty_tally(const HuntTarget& target) {
  return {target.toolkit().name, target.toolkit().version.nvcc.str(), target.arch,
          target.gpu ? target.gpu->name : ""};
}

}  // namespace

Hunter::Hunter(Bench& bench, HuntScope scope, const Examiner::Setting& setting)
    : bench_(bench),
      scope_(std::move(scope)),
      notify_(setting.notify),
      timeout_(setting.timeout),

      examiner_(bench, setting),
      report_{.seed = scope_.seed} {
  for (const HuntTarget& target : setting.targets) report_.add(empty_tally(target));
}

BuiltKernels Hunter::build(const HuntTarget& target, Batch& batch) {
  Batch possible;
  Tally tally = empty_tally(target);
  for (size_t i = 0; i < batch.kernels.size(); ++i) {
    if (!target.can_build(batch.kernels[i])) {
      ++tally.untried;
      continue;
    }
    possible.numbers.push_back(batch.numbers[i]);
    possible.kernels.push_back(std::move(batch.kernels[i]));
  }
  batch = std::move(possible);
  BuiltKernels built;
  if (!batch.kernels.empty())
    built = bench_.build(target, batch.kernels, {.second_chance = timeout_});
  const std::lock_guard lock(mutex_);
  report_.add(tally);
  for (const std::string& how : built.unrepeated) {
    report_.add_gap(
        "", fmt::format("a file of kernels from {} to {} failed with {}, and no part of it did: {}",
                        batch.numbers.front(), batch.numbers.back(), target.toolkit().name, how));
  }
  return built;
}

void Hunter::judge(const HuntTarget& target, const Batch& batch, const BuiltKernels& built) {
  Attempts attempts;
  try {
    attempts = attempts_of(bench_, target, batch.kernels, built);
  } catch (const GpuStopped& stopped) {
    throw GpuStopped("{}, in a batch of kernels from {} to {}", stopped.what(),
                     batch.numbers.front(), batch.numbers.back());
  }
  Tally tally = empty_tally(target);
  tally.cicc_seconds = built.cicc_seconds;
  tally.ptxas_seconds = built.ptxas_seconds;
  std::array<size_t, Names<kernel::Feature>::all.size()> features{};
  std::vector<Suspect> suspects;
  for (size_t i = 0; i < attempts.size(); ++i) {
    const Kernel& one = batch.kernels[i];
    if (attempts[i].fate == Fate::untried) {
      ++tally.looping;
      continue;
    }
    ++(one.language == kernel::Language::ptx ? tally.ptx : tally.cpp);
    tally.statements += one.statements.size();
    for (const kernel::Feature feature : features_of(one))
      ++features.at(static_cast<size_t>(feature));
    if (!attempts[i].failed()) continue;
    ++(attempts[i].fate == Fate::wrong_result ? tally.wrong : tally.unbuilt);
    Strings replay = scope_.arguments();
    append(replay, {"--first", std::to_string(batch.numbers[i]), "--kernels", "1", "--toolchain",
                    target.toolkit().name, "--arch", target.arch});
    if (attempts[i].fate == Fate::hang) append(replay, {"--timeout", fmt::format("{}s", timeout_)});
    if (!target.gpu) replay.emplace_back("--compile-only");
    suspects.push_back({&target,
                        scope_.seed,
                        batch.numbers[i],
                        shell_join(replay),
                        {one, std::move(attempts[i])}});
  }
  {
    const std::lock_guard lock(mutex_);
    report_.add(tally);
    if (!scope_.seconds || clock_.seconds() <= *scope_.seconds)
      report_.kernels_in_time += tally.kernels();
    for (size_t i = 0; i < features.size(); ++i) {
      if (features.at(i) > 0) report_.features[Names<kernel::Feature>::all.at(i)] += features.at(i);
    }
  }
  show_progress();
  for (Suspect& suspect : suspects) {
    if (examiner_.settles(suspect)) continue;
    const std::lock_guard lock(mutex_);
    suspects_.push(std::move(suspect));
    if (scope_.seconds && suspects_.is_full())
      give_up_on(suspects_.pop_least_promising(), not_shrunk);
  }
}

void Hunter::give_up_on(const Suspect& suspect, std::string_view why) {
  if (suspect.hits == 0) return;
  if (why != not_shrunk) return report_.add_gap(suspect.replay, std::string(why));
  if (report_.unshrunk++ == 0) report_.unshrunk_replay = suspect.replay;
}

/// While there are kernels to try, shrinking gets only a share of the time, since most suspects are
/// the same few bugs. One that looks like none before gets more.
bool Hunter::examine_next(bool has_other_work) {
  const auto is_overdue = [&] {
    return is_ending_ ||
           (scope_.seconds &&
            clock_.seconds() > *scope_.seconds + std::max(15.0, *scope_.seconds / 10));
  };
  std::unique_lock lock(mutex_);
  if (suspects_.is_empty() || is_overdue()) return false;
  const double share = suspects_.has_novel() ? 0.2 : 0.05;
  const bool is_over_share = examining_ >= std::ceil(2 * share * threads_) ||
                             examining_seconds_ > share * threads_ * clock_.seconds();
  if (has_other_work && is_over_share && !suspects_.is_full()) return false;
  Suspect suspect = suspects_.pop_most_promising();
  ++examining_;
  lock.unlock();
  const Stopwatch clock;
  std::string doubt;
  try {
    if (!examiner_.settles(suspect)) doubt = examiner_.examine(suspect, is_overdue);
  } catch (...) {
    lock.lock();
    give_up_on(suspect, not_shrunk);
    throw;
  }
  lock.lock();
  --examining_;
  examining_seconds_ += clock.seconds();
  if (!doubt.empty()) give_up_on(suspect, doubt);
  return true;
}

void Hunter::work_on(const std::function<bool()>& work) {
  for (bool has_work = true; !is_ending_; throw_if_interrupted()) {
    const bool may_get_more = working_ > 0;
    if (examine_next(has_work)) continue;
    if (has_work) {
      has_work = work();
      if (!has_work) --working_;
    } else if (may_get_more) {
      interruptible_sleep(std::chrono::milliseconds(20));
    } else {
      return;
    }
  }
}

void Hunter::show_progress() {
  const size_t findings = examiner_.findings().size();
  const std::lock_guard lock(mutex_);
  size_t kernels = 0;
  for (const Tally& tally : report_.tallies) kernels += tally.kernels();
  notify_.progress(
      fmt::format("[{:.0f} s] {}, {:.0f} a second, {}", clock_.seconds(), plural(kernels, "kernel"),
                  static_cast<double>(kernels) / clock_.seconds(), plural(findings, "finding")));
}

HuntReport Hunter::keep_going(int threads, const std::function<bool()>& work) {
  working_ = threads_ = threads;
  const auto until_any_fails = [&] {
    try {
      work_on(work);
    } catch (...) {
      is_ending_ = true;
      throw;
    }
  };
  try {
    WorkQueue queue(threads);
    for (int i = 0; i < threads; ++i) queue.add(until_any_fails);
    queue.finish();
  } catch (const Interrupted& interrupted) {
    report_.interrupt = interrupted.signal;
  } catch (const GpuStopped& stopped) {
    report_.gaps.insert(report_.gaps.begin(),
                        {"", fmt::format("the hunt was stopped: {}", stopped.what())});
    ++report_.gap_count;
  } catch (const std::exception& error) {
    report_.error = error.what();
  }
  while (!suspects_.is_empty()) {
    Suspect suspect = suspects_.pop_most_promising();
    if (!examiner_.settles(suspect)) give_up_on(suspect, not_shrunk);
  }
  report_.seconds = clock_.seconds();
  report_.tool_seconds = bench_.tool_seconds();
  report_.findings = examiner_.findings().all();
  return report_;
}

HuntReport hunt(Bench& bench, const HuntScope& scope, const Examiner::Setting& setting, int threads,
                const OnBuilt& on_built) {
  std::map<std::string, kernel::Generator> generators;
  for (const HuntTarget& target : setting.targets) {
    if (!generators.contains(target.arch))
      generators.emplace(target.arch, scope.generator(target.arch));
  }
  Feed feed(scope, generators.rbegin()->second, threads, setting.targets.size());
  Hunter hunter(bench, scope, setting);
  std::atomic<bool> is_wanted = true;
  return hunter.keep_going(threads, [&] {
    const std::vector<uint64_t> numbers = is_wanted ? feed.next() : std::vector<uint64_t>{};
    for (const auto& [arch, generator] : generators) {
      Batch made{numbers};
      for (const uint64_t number : numbers) made.kernels.push_back(generator.make(number));
      for (const HuntTarget& target : setting.targets) {
        if (target.arch != arch || numbers.empty()) continue;
        Batch batch = made;
        const BuiltKernels built = hunter.build(target, batch);
        if (on_built && !on_built(target, batch, built)) is_wanted = false;
        hunter.judge(target, batch, built);
      }
    }
    return !numbers.empty();
  });
}

}  // namespace curepro
