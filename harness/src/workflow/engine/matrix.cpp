#include "workflow/engine/matrix.hpp"

#include <climits>

#include "judge/evidence.hpp"
#include "judge/statistics.hpp"
#include "results/merge.hpp"
#include "util/interrupt.hpp"
#include "util/lists.hpp"
#include "util/work_queue.hpp"
#include "workflow/engine/schedule.hpp"

namespace curepro {
namespace {

/// Takes the records of a pipeline as they come, and reports each once it is final.
class Collector {
 public:
  Collector(const BuildTasks& tasks, const RunOptions& options, const OnRecord& on_record)
      : tasks_(tasks), options_(options), on_record_(on_record), records_(tasks.size()) {
    for (const BuildTask& task : tasks) ++rows_[task.row].pending;
  }

  void add(size_t index, Record record) {
    const std::lock_guard lock(mutex_);
    const Variant& variant = *tasks_[index].row;
    Row& row = rows_[&variant];
    row.needed = std::max(row.needed, runs_needed_after(variant, record));
    const bool may_be_luck = may_have_unknown_rate(variant) && has_too_few_runs(record, INT_MAX);
    records_[index] = std::move(record);
    if (may_be_luck) {
      row.held.push_back(index);
    } else {
      on_record_(records_[index]);
    }
    if (--row.pending == 0) settle(row);
  }

  /// The cells that have to run again, each with its number of runs.
  std::vector<std::pair<size_t, int>> take_repeats() { return std::exchange(repeats_, {}); }

  void report_held() {
    for (auto& [variant, row] : rows_) report(row);
  }

  Records records() && { return std::move(records_); }

 private:
  struct Row {
    size_t pending = 0;
    int needed = 0;
    std::vector<size_t> held;
  };

  void settle(Row& row) {
    const bool may_repeat = options_.repeat == 0 && row.needed <= most_unasked_runs;
    std::erase_if(row.held, [&](size_t index) {
      if (!may_repeat || !has_too_few_runs(records_[index], row.needed)) return false;
      repeats_.emplace_back(index, row.needed);
      ++row.pending;
      return true;
    });
    if (row.pending == 0) report(row);
  }

  void report(Row& row) {
    for (const size_t index : std::exchange(row.held, {})) {
      require_runs(records_[index], row.needed);
      on_record_(records_[index]);
    }
  }

  const BuildTasks& tasks_;
  const RunOptions& options_;
  const OnRecord& on_record_;
  Records records_;
  std::mutex mutex_;
  std::map<const Variant*, Row> rows_;
  std::vector<std::pair<size_t, int>> repeats_;
};

void build_and_run(Context& context, const BuildTasks& tasks,
                   const std::function<void(size_t, Record)>& use) {
  const auto finish = [&](size_t index, BuiltCell built) {
    use(index, run_and_judge(context, std::move(built)));
  };
  std::once_flag gpus_counted;
  std::optional<WorkQueue> gpus;
  build_each(context, tasks, [&](size_t index, BuiltCell built) {
    if (!will_use_gpu(built)) return finish(index, std::move(built));
    std::call_once(gpus_counted, [&] { gpus.emplace(context.machine->driver().gpus.size()); });
    gpus->add([&finish, index, waiting = std::move(built)]() mutable {
      finish(index, std::move(waiting));
    });
  });
  if (gpus) gpus->finish();
}

void repeat_cells(Context& context, const BuildTasks& tasks, Collector& collector) {
  for (auto repeats = collector.take_repeats(); !repeats.empty();
       repeats = collector.take_repeats()) {
    BuildTasks again;
    for (const auto& repeat : repeats) {
      again.push_back({tasks[repeat.first].row, [&] {
                         BuiltCell built = tasks[repeat.first].build();
                         built.cell.least_runs = repeat.second;
                         return built;
                       }});
    }
    build_and_run(context, again, [&](size_t i, Record record) {
      collector.add(repeats[i].first, std::move(record));
    });
  }
}

}  // namespace

void build_each(Context& context, const BuildTasks& tasks,
                const std::function<void(size_t, BuiltCell)>& use) {
  WorkQueue cores(context.options.threads());
  for (size_t i = 0; i < tasks.size(); ++i) {
    cores.add([&, i] {
      throw_if_interrupted();
      use(i, tasks[i].build());
    });
  }
  cores.finish();
}

BuildTasks build_tasks(Context& context, const CellRequests& requests) {
  BuildTasks tasks;
  for (const CellRequest& request : requests)
    tasks.push_back({request.subject.variant, [&] { return build_requested(context, request); }});
  return tasks;
}

Records run_pipeline(Context& context, const BuildTasks& tasks, const OnRecord& on_record) {
  Collector collector(tasks, context.options, on_record);
  try {
    build_and_run(context, tasks,
                  [&](size_t index, Record record) { collector.add(index, std::move(record)); });
    repeat_cells(context, tasks, collector);
  } catch (const Interrupted&) {
    collector.report_held();
    throw;
  }
  return std::move(collector).records();
}

Records run_matrix(Context& context, CellRequests requests, const OnRecord& on_record) {
  if (requests.size() > 1) Schedule(requests, context.options.threads()).put_in_order(requests);
  Records records = run_pipeline(context, build_tasks(context, requests), on_record);
  sort_records(records);
  Schedule::remember(records);
  return records;
}

}  // namespace curepro
