#include "judge/statistics.hpp"
#include "report/table.hpp"
#include "report/terminal.hpp"
#include "util/lists.hpp"
#include "util/shell.hpp"

namespace curepro {
namespace {

bool is_unexpected(const Record& record, const FailPolicy& policy) {
  return policy.fails(record) || FailPolicy{.strict = true}.fails(record) ||
         record.verdict == Verdict::inconclusive;
}

std::string unexpected_text(const Record& record, const RepeatCommand& repeat,
                            const Families& families) {
  constexpr std::string_view margin = "            ";
  const std::string relatives = relatives_text(record, families);
  return wrap(fmt::format("{}{}: {}", name_of(record.verdict),
                          record.surprise ? ", not as predicted" : "", cell_title(record)),
              "\n", "  ") +
         wrap(expected_text(record), "  expected: ", margin) +
         wrap(seen_text(record), "  seen:     ", margin) +
         (relatives.empty() ? "" : wrap(relatives, "  but:      ", margin)) +
         fmt::format("  repeat:   {}\n", repeat(record));
}

std::string skips_text(const Records& records) {
  std::map<std::string, std::map<std::string, Strings>> by_reason;
  for (const Record& record : records) {
    if (record.verdict == Verdict::skipped)
      add_once(by_reason[record.reason][record.name()], replace_all(record.toolchain, "cuda-", ""));
  }
  std::string text;
  for (const auto& [reason, subjects] : by_reason) {
    text += wrap(reason, "\nskipped: ", "         ");
    std::map<Strings, Strings> by_toolchains;
    for (const auto& [name, toolchains] : subjects) by_toolchains[toolchains].push_back(name);
    for (const auto& [toolchains, names] : by_toolchains)
      text += wrap(join(names, ", ") + " on " + join(toolchains, ", "), "  ", "    ");
  }
  return text;
}

std::string totals_text(const Records& records) {
  std::map<Verdict, size_t> counts;
  size_t cached = 0;
  size_t unmeasured = 0;
  for (const Record& record : records) {
    ++counts[record.verdict];
    cached += record.cached ? 1 : 0;
    unmeasured += is_measurement(record.verdict) && record.basis == Basis::unmeasured ? 1 : 0;
  }
  Strings parts;
  for (const auto& [verdict, count] : counts)
    parts.push_back(fmt::format("{} {}", count, name_of(verdict)));
  std::string text = fmt::format("{}: {}", plural(records.size(), "cell"), join(parts, ", "));
  if (cached > 0) text += fmt::format("; {} with cached builds", cached);
  if (unmeasured > 0) text += fmt::format("; {} where the case only predicts", unmeasured);
  return wrap(text, "\n", "");
}

std::string step_text(const StepResult& step) {
  std::string ended = step.fault ? step.fault->text : step.summary();
  if (step.tool != Tool::unknown && !step.fault) ended = name_of(step.tool) + " " + ended;
  if (step.phase == Phase::run) ended += " in " + plural(step.count, "run");
  if (step.cached) ended += ", cached";
  return fmt::format("  $ {}\n{}    [{}]\n", shell_join(step.argv),
                     indent(last_lines(step.output, 30), "    "), ended);
}

}  // namespace

std::string setup_text(const Record& record) {
  Strings setup{record.host, record.arch, record.gpu.value_or(""),
                label_of(record, Aspect::kokkos)};
  std::erase(setup, "");
  return join(setup, ", ");
}

std::string cell_title(const Record& record) {
  return fmt::format("{} on {} ({})", record.name(), record.toolchain, setup_text(record));
}

std::string expected_text(const Record& record) {
  return (record.bug_expected ? join(record.expected_symptoms, " or ") : "correct behaviour") +
         (record.basis == Basis::unmeasured
              ? " (a prediction: the case was not measured on this setup)"
              : "");
}

std::string seen_text(const Record& record) {
  std::string text = record.symptom ? *record.symptom + ": " + record.reason : record.reason;
  if (record.interval && (record.fixed_runs || (is_intermittent(record)))) {
    text +=
        fmt::format("; rate {:.3f} to {:.3f} at 95%{}", record.interval->low, record.interval->high,
                    record.fixed_runs ? "" : ", roughly, as the runs stopped early");
  }
  return text;
}

std::string findings_text(const Records& records, const FailPolicy& policy,
                          const RepeatCommand& repeat, const Families& families) {
  std::string text;
  for (const Record& record : records) {
    if (is_unexpected(record, policy)) {
      text += unexpected_text(record, repeat, families);
    } else if (is_intermittent(record)) {
      text += wrap(cell_title(record) + ": " + seen_text(record), "\nintermittent: ", "  ");
    }
  }
  return printable(text + skips_text(records) + totals_text(records));
}

std::string observations_text(const Record& record) {
  return printable(fmt::format("{}: {}\n{}", name_of(record.verdict), cell_title(record),
                               wrap(seen_text(record), "  ", "  "))) +
         trials_text(record);
}

std::string trials_text(const Record& record) {
  std::string text;
  for (const Observation& seen : record.observations) {
    text += seen.role == Role::reproducer
                ? "reproducer\n"
                : fmt::format("{} {}\n", name_of(seen.role), seen.variant);
    for (const StepResult& step : seen.build) text += step_text(step);
    if (seen.retry) text += fmt::format("    [again: {}]\n", seen.retry->summary());
    for (const StepResult& step : seen.inspections) text += step_text(step);
    for (size_t i = 0; i < std::min<size_t>(seen.runs.size(), 5); ++i)
      text += step_text(seen.runs[i]);
  }
  return printable(text);
}

}  // namespace curepro
