#include "workflow/engine/resume.hpp"

#include "judge/statistics.hpp"
#include "util/interrupt.hpp"
#include "util/work_queue.hpp"

namespace curepro {
namespace {

/// Side by side, since it can take a build to tell a cell's setup.
std::vector<Records> answers_to(Context& context, const KnownRecords& known,
                                const CellRequests& requests) {
  std::vector<Records> answers(requests.size());
  WorkQueue cores(context.options.threads());
  for (size_t i = 0; i < requests.size(); ++i) {
    cores.add([&, i] {
      throw_if_interrupted();
      answers[i] = known.answering(requests[i]);
    });
  }
  cores.finish();
  return answers;
}

}  // namespace

Records resume(Context& context, const CellRequests& requests, Records earlier,
               const SetupHere& setup_here, const MeasureCells& measure) {
  const KnownRecords known(earlier, context, setup_here);
  const std::vector<Records> answers = answers_to(context, known, requests);
  CellRequests finished;
  CellRequests open;
  Records kept;
  for (size_t i = 0; i < requests.size(); ++i) {
    if (known.finishes(answers[i])) {
      finished.push_back(requests[i]);
      append(kept, answers[i]);
    } else {
      open.emplace_back(requests[i]).least_runs = known.runs_needed(requests[i].subject);
    }
  }
  Records records = measure(open);
  // A failure that has now come in only some runs may reopen cells that seemed correct.
  if (!finished.empty() && any_of(records, is_intermittent)) {
    append(earlier, records);
    kept = resume(context, finished, std::move(earlier), setup_here, measure);
  }
  append(records, kept);
  return records;
}

}  // namespace curepro
