#include "workflow/project/build_side.hpp"

#include "compiler/messages.hpp"
#include "util/shell.hpp"

namespace curepro {
namespace {

std::set<std::string> causes_of(const Diagnostics& list) {
  std::set<std::string> messages;
  for (const Diagnostic& found : list) messages.insert(found.message);
  return messages;
}

void name_cases(Diagnostics& list, const UserBuild& build, const Subjects& known) {
  if (list.empty()) return;
  for (const CaseMatch& match : explain(known, build).matches) {
    const auto name = [&](Diagnostic& found) {
      add_once(match.sureness == Sureness::seen ? found.cases : found.possible_cases,
               match.row.name());
    };
    // The list has an architecture that is refused, and a crash, in words of our own.
    std::set<int> refused;
    for (const std::string& message : match.messages) refused.insert(refused_arch(message));
    refused.erase(0);
    bool is_placed = false;
    for (Diagnostic& found : list) {
      if (!match.messages.contains(found.message) && !refused.contains(refused_arch(found.message)))
        continue;
      name(found);
      is_placed = true;
    }
    if (is_placed || match.is_of_warning) continue;
    if (Diagnostic* failure = first_where(list, [](const Diagnostic& found) {
          return found.severity == Severity::error && refused_arch(found.message) == 0;
        }))
      name(*failure);
  }
}

/// Leaves out those that the first toolkit gives too, in the same or in other words.
Diagnostics new_warnings_of(const BuildSide& from, Diagnostics warnings) {
  // A build that stopped early has not printed all its warnings.
  if (from.state != BuildState::builds) return {};
  const auto kind_and_place = [](const Diagnostic& warning) {
    const std::string id = warning_id(warning.message);
    return id.empty() ? warning.message : id + warning.place();
  };
  std::set<std::string> old = causes_of(from.warnings);
  for (const Diagnostic& warning : from.warnings) old.insert(kind_and_place(warning));
  std::erase_if(warnings, [&](const Diagnostic& warning) {
    return old.contains(warning.message) || old.contains(kind_and_place(warning));
  });
  return warnings;
}

class Grouper {
 public:
  void add(const FileOutcome& outcome) {
    const bool fails_with_both = !outcome.errors.empty() && !outcome.old_errors.empty();
    if (!outcome.judged() && !fails_with_both)
      return add(outcome, Shift::unknown, {.message = outcome.reason});
    // An old error that is gone may have kept the compiler from reaching the others.
    const std::set<std::string> old = causes_of(outcome.old_errors);
    const bool shows_all = std::ranges::includes(causes_of(outcome.errors), old);
    for (const Diagnostic& error : outcome.errors) {
      const bool is_new = shows_all && !old.contains(cause_of(error));
      add(outcome, is_new ? Shift::comes : Shift::stays, error);
    }
    if (!fails_with_both) {
      for (const Diagnostic& error : outcome.old_errors) add(outcome, Shift::goes, error);
    }
    for (const Diagnostic& warning : outcome.new_warnings) add(outcome, Shift::comes, warning);
  }

  std::vector<FailureGroup> groups() && {
    std::ranges::stable_sort(groups_, {}, [](const FailureGroup& group) {
      return std::tuple(group.severity == Severity::warning, urgency_rank(group.shift),
                        -std::ssize(group.files));
    });
    return std::move(groups_);
  }

 private:
  static std::string cause_of(const Diagnostic& found) {
    // One kind of warning can name hundreds of functions.
    std::string id = found.severity == Severity::warning ? warning_id(found.message) : "";
    if (!id.empty()) return id;
    return found.cause.empty() ? found.message : found.cause;
  }

  void add(const FileOutcome& outcome, Shift shift, const Diagnostic& found) {
    const auto [index, is_new] = indexes_.try_emplace({shift, cause_of(found)}, groups_.size());
    const bool needs_accepting = shift != Shift::goes && found.severity == Severity::error;
    if (is_new)
      groups_.push_back({.shift = shift,
                         .severity = found.severity,
                         .symptom = found.message,
                         .accepted = needs_accepting});
    FailureGroup& group = groups_[index->second];
    const auto list = [&, number = index->second](Strings& part, const std::string& text) {
      if (!text.empty() && listed_.emplace(number, text).second) part.push_back(text);
    };
    list(group.files, outcome.file.empty() ? found.file : outcome.file);
    if (found.message != group.symptom) list(group.also, found.message);
    if (found.line > 0) list(group.places, found.place());
    for (const std::string& name : found.cases) add_once(group.cases, name);
    for (const std::string& name : found.possible_cases) add_once(group.possible_cases, name);
    std::erase_if(group.possible_cases, [&](auto& name) { return has(group.cases, name); });
    if (group.bisect_command.empty() && shift != Shift::stays)
      group.bisect_command = found.bisect_command;
    group.accepted = group.accepted && outcome.accepted;
  }

  std::vector<FailureGroup> groups_;
  std::set<std::pair<size_t, std::string>> listed_;  ///< all that each group has in its lists
  std::map<std::pair<Shift, std::string>, size_t> indexes_;
};

}  // namespace

FileOutcome outcome_of(const std::string& file, BuildSide from, BuildSide to,
                       const Subjects& known) {
  FileOutcome outcome{.file = file, .from = from.state, .to = to.state};
  for (const BuildSide* side : {&to, &from}) {
    if (side->state != BuildState::unjudged) continue;
    outcome.reason = fmt::format("with {}, {}", side->build.setup.toolchain, side->reason);
    outcome.to = BuildState::unjudged;
  }
  if (!outcome.judged()) return outcome;
  if (from.state == BuildState::fails && to.state == BuildState::fails) {
    outcome.to = BuildState::unjudged;
    outcome.reason = fmt::format("it does not build with {}: {}", from.build.setup.toolchain,
                                 from.errors.at(0).text());
    if (!to.missing_header.empty() && to.missing_header == from.missing_header) {
      outcome.reason =
          "neither toolkit finds " + to.missing_header + ", so the file is not compiled";
      return outcome;
    }
  }
  if (from.state == BuildState::builds) to.build.correct = {from.build.setup};
  if (to.state == BuildState::builds) from.build.correct = {to.build.setup};
  to.warnings = new_warnings_of(from, std::move(to.warnings));
  name_cases(from.errors, from.build, known);
  name_cases(to.errors, to.build, known);
  name_cases(to.warnings, to.build, known);
  if (from.state == BuildState::builds && to.state == BuildState::builds) {
    outcome.old_figures = std::move(from.figures);
    outcome.figures = std::move(to.figures);
  }
  outcome.old_errors = std::move(from.errors);
  outcome.errors = std::move(to.errors);
  outcome.new_warnings = std::move(to.warnings);
  return outcome;
}

std::string bisect_command(const Toolkits& ends, const std::string& pattern, const Strings& options,
                           const Strings& command) {
  const auto [low, high] = std::minmax(ends[0]->version.nvcc, ends[1]->version.nvcc);
  Strings words{"curepro", "bisect", "--cuda", fmt::format(">={} <={}", low.str(), high.str())};
  if (!pattern.empty()) append(words, {"--pattern", pattern});
  append(words, options);
  words.emplace_back("--");
  append(words, command);
  return shell_join(words);
}

std::vector<FailureGroup> group_by_cause(const std::vector<FileOutcome>& files) {
  Grouper grouper;
  for (const FileOutcome& outcome : files) grouper.add(outcome);
  return std::move(grouper).groups();
}

}  // namespace curepro
