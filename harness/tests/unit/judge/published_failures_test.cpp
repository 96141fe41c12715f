// Each detector fires on its own case's published builds, and on no workaround or other case.

#include <span>

#include "judge/known_cases.hpp"
#include "results/record_file.hpp"
#include "unit/support.hpp"
#include "util/shell.hpp"

namespace curepro {
namespace {

const fs::path published_root = CUREPRO_SOURCE_DIR;

/// For each symptom, the oldest and the newest record that shows it.
Records showing_records() {
  std::map<std::string, Records> by_symptom;
  for (Record& record : read_records({published_root / "results/records.jsonl"}, {})) {
    if (record.verdict == Verdict::reproduced)
      by_symptom[record.name() + ' ' + record.symptom.value_or("")].push_back(std::move(record));
  }
  Records ends;
  for (const auto& [symptom, records] : by_symptom) append(ends, {records.front(), records.back()});
  return ends;
}

fs::path folder_of(const Record& record) { return published_root / "cases" / record.case_name; }

Explanation of_its_log(const Subjects& known, const Record& record, const Observation& trial) {
  std::string text;
  for (const StepResult& step : trial.build)
    text += shell_join(step.argv) + '\n' + step.output + '\n';
  return explain(known, read_build_log(text, {folder_of(record)}), {record.version.nvcc});
}

std::set<std::string> cases_in(const Explanation& found, Sureness least) {
  std::set<std::string> names;
  for (const CaseMatch& match : found.matches) {
    if (match.sureness >= least) names.insert(match.row.owner->name);
  }
  return names;
}

}  // namespace

TEST(PublishedFailures, NameTheirCaseAsALogAndAsAStepAndNoControlNamesAny) {
  const Subjects known = select_cases({published_root / "cases"}).subjects;
  int named = 0;
  for (const Record& record : showing_records()) {
    SCOPED_TRACE(record.name() + " with " + record.toolchain);
    for (const Observation& control : std::span(record.observations).subspan(1))
      EXPECT_EQ(cases_in(of_its_log(known, record, control), Sureness::possible).size(), 0U);
    const Observation& failing = record.observations.at(0);
    const StepResult& step = failing.build.back();
    if (step.ok()) continue;

    UserBuild build{record, step, {}, true, "", folder_of(record)};
    for (const StepResult& earlier : std::span(failing.build).first(failing.build.size() - 1))
      build.earlier_output += shell_join(earlier.argv) + '\n' + earlier.output + '\n';
    const std::set own{record.case_name};
    // curepro stops a build at its limit, and so it prints nothing.
    if (step.met_limit()) {
      EXPECT_EQ(explain(known, build).names(Sureness::possible), Strings{record.name()});
      continue;
    }
    const Explanation logged = of_its_log(known, record, failing);
    EXPECT_EQ(cases_in(logged, Sureness::possible), own);
    EXPECT_EQ(cases_in(logged, Sureness::seen), own);
    EXPECT_EQ(cases_in(explain(known, build), Sureness::seen), own);
    if (step.crashed()) EXPECT_FALSE(logged.unexplained);
    ++named;
  }
  EXPECT_GT(named, 40);
}

}  // namespace curepro
