#include "judge/known_cases.hpp"

#include <csignal>

#include "compiler/diagnostics.hpp"
#include "compiler/messages.hpp"
#include "judge/detectors.hpp"
#include "judge/expectation.hpp"
#include "judge/symptom.hpp"
#include "plan/applicability.hpp"

namespace curepro {
namespace {

/// A bug whose workaround is to drop a flag cannot be the one that a build without it meets.
bool has_needed_flags(const Subject& subject, const UserBuild& build) {
  for (const Variant* control : controls_for(subject, build.setup.version)) {
    for (const std::string& flag : subject.variant->build.flags) {
      if (control->role == Role::workaround && !has(control->build.flags, flag) &&
          !has(build.step.argv, flag))
        return false;
    }
  }
  return true;
}

/// A typo gets the same messages as many bugs. It does not crash a tool, or go away with another
/// toolkit, and a bare complaint about syntax tells nothing even then.
bool is_real_evidence(const Symptom& symptom, const UserBuild& build, const std::string& message) {
  static const Pattern bare_syntax(
      R"(\A\W*(?:error: )?expected an? (?:"\W+"|identifier|expression|declaration)\z)");
  if (is_tool_failure(build.step)) return true;
  const auto match = symptom.output ? symptom.output->groups(build.step.output) : std::nullopt;
  if (!match || match->front().empty() || bare_syntax.found_in(match->front())) return false;
  // The pattern may want a part of the line that the message leaves out.
  const bool is_this_message =
      message.empty() || any_of(lines_of(build.step.output), [&](const std::string& line) {
        const auto printed =
            contains(line, lines_of(match->front())[0]) ? diagnostic_in(line) : std::nullopt;
        return printed && printed->message == message;
      });
  return is_this_message && !build.correct.empty();
}

bool fits_a_symptom(const Subject& subject, const UserBuild& build, const std::string& message) {
  const auto is_due = [&](const Symptom& symptom, const Setup& setup) {
    return has(expected(subject, setup).symptoms, symptom.name);
  };
  return any_of(subject.variant->symptoms,
                [&](const Symptom& symptom) {
                  return symptom.step != Phase::run &&
                         shows(symptom, build.step, subject.variant->correct) == Truth::yes &&
                         is_real_evidence(symptom, build, message) &&
                         is_due(symptom, build.setup) &&
                         !any_of(build.correct,
                                 [&](const Setup& other) { return is_due(symptom, other); });
                }) &&
         (!build.flags_known || has_needed_flags(subject, build));
}

BuildLog log_of(const UserBuild& build) {
  const StepResult& step = build.step;
  BuildLog log = read_build_log(step.output + '\n' + build.earlier_output, build.folder);
  if (!build.flags_known) return log;
  log.crashes.clear();
  if (step.signal == SIGSEGV) log.crashes.push_back({step.tool});
  if (step.phase == Phase::compile && !step.argv.empty())
    log.calls = cuda_calls_in({.folder = build.folder,
                               .program = step.argv[0],
                               .arguments = {step.argv.begin() + 1, step.argv.end()}});
  return log;
}

bool fits_a_detector(const Subject& row, const UserBuild& build, const BuildLog& log,
                     const std::string& message) {
  SourceReader sources;
  return any_of(detectors_of(row), [&](const Detector* own) {
    const Detector& detector = *own;
    if (detector.versions.contains(build.setup.version) != Truth::yes) return false;
    const Match match = match_log(detector, log, {build.setup.version.nvcc}, sources);
    const auto printed = diagnostic_in(match.why);
    const bool is_this_message = message.empty() || detector.log.empty() || !printed ||
                                 printed->message == message || detector.log[0].found_in(message);
    return is_this_message &&
           (match.truth == Truth::yes || (match.truth == Truth::unknown && !detector.is_weak));
  });
}

}  // namespace

Strings known_cases(const Subjects& known, const UserBuild& build, const std::string& message) {
  const BuildLog log = log_of(build);
  Strings names;
  for (const Subject& subject : known) {
    if (has(names, subject.owner->name)) continue;
    // One crash is like another, so a case that can tell its own is asked.
    const bool tells_crashes =
        build.step.signal == SIGSEGV && any_of(subject.owner->detectors, [](auto& detector) {
          return detector.crash != Tool::unknown;
        });
    if (fits_a_detector(subject, build, log, message) ||
        (!tells_crashes && fits_a_symptom(subject, build, message)))
      names.push_back(subject.name());
  }
  return names;
}

}  // namespace curepro
