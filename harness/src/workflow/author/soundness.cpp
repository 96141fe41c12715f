#include "workflow/author/soundness.hpp"

#include "compiler/messages.hpp"
#include "compiler/options.hpp"
#include "judge/assessment.hpp"
#include "plan/steps.hpp"
#include "suite/trivial_control.hpp"
#include "workflow/author/nvrtc_program.hpp"

namespace curepro {
namespace {

/// As `run_step` asks of compute-sanitizer.
constexpr int report_status = 86;
constexpr int checker_slowdown = 20;

std::vector<Strings*> flag_lists_of(Build& build) {
  std::vector<Strings*> lists{&build.flags, &build.extra_flags};
  for (Source& source : build.sources) lists.push_back(&source.flags);
  return lists;
}

/// An optimiser removes the very accesses that are to be found, and nvcc's own -O comes last.
void unoptimise_host_code(Build& build) {
  const auto is_in_the_way = [](const Argument& option) {
    // Other flags bring other warnings.
    return option.is("-O") || option.is("-Werror") || option.words[0].starts_with("-Werror");
  };
  for (Strings* flags : flag_lists_of(build)) {
    *flags = Arguments(*flags).edited([&](const Argument& option, Reader reader) {
      const bool is_of_host = reader == Reader::nvcc || reader == Reader::host;
      return is_of_host && is_in_the_way(option) ? std::optional(Strings{}) : std::nullopt;
    });
  }
  build.extra_flags.emplace_back("-Xcompiler=-O0");
}

void add_host_sanitizers(Variant& variant, const HostCompiler& host) {
  Strings flags{
      "-fsanitize=address",        "-fsanitize=undefined", "-fsanitize=float-cast-overflow",
      "-fno-sanitize-recover=all", "-Wuninitialized",      "-Wformat"};
  // With this and a filled heap, a value that was never set is not 0 by luck.
  constexpr int first_gcc_that_fills = 12;
  if (host.family == HostFamily::clang || host.version.major >= first_gcc_that_fills)
    flags.emplace_back("-ftrivial-auto-var-init=pattern");
  variant.build.extra_flags.push_back("-Xcompiler=" + join(flags, ","));
  // A leak is no undefined behaviour, and the CUDA driver maps memory into the shadow gap.
  variant.run.env["ASAN_OPTIONS"] = fmt::format(
      "exitcode={}:detect_leaks=0:protect_shadow_gap=0:detect_stack_use_after_return=1:"
      "allocator_may_return_null=1:max_malloc_fill_size={}",
      report_status, 64 * MiB);
  variant.run.env["UBSAN_OPTIONS"] = fmt::format("exitcode={}", report_status);
}

/// A case of the one variant, built for the checker. Only what its program does is judged.
Subject checked_copy(const Subject& tried, const Variant& row, const Checker& checker,
                     const HostCompiler& host) {
  auto owner = std::make_shared<Case>(*tried.owner);
  owner->variants.clear();
  Variant& variant = owner->reproducer = *tried.variant;
  variant.role = Role::reproducer;
  variant.symptoms.clear();
  for (const Symptom& symptom : row.symptoms) {
    if (symptom.step == Phase::run) variant.symptoms.emplace_back(symptom).rate.reset();
  }
  variant.build.twice = false;
  variant.run.repeat = 0;
  variant.run.sanitizer = checker.gpu_tool;
  // A hang that is the symptom would only be waited for longer.
  if (!any_of(variant.symptoms, [](auto& symptom) { return symptom.limit != LimitKind::none; }))
    variant.run.limits.seconds *= checker_slowdown;
  if (checker.kind != Checker::Kind::compute_sanitizer) unoptimise_host_code(variant.build);
  if (checker.kind == Checker::Kind::host_sanitizers) add_host_sanitizers(variant, host);
  return {owner, &variant};
}

Observation run_checked_copy(Context& context, BuiltCell built, const Checker& checker) {
  if (built.cell.needs_gpu()) return run_and_judge(context, std::move(built)).observations.at(0);
  provide_runtime(context, built);
  const Trial& trial = built.cell.subject();
  Step step = run_step(trial, build_steps(trial, {}));
  if (checker.kind == Checker::Kind::valgrind) {
    step.argv.insert(step.argv.begin(), {"valgrind", "--quiet", "--exit-on-first-error=yes",
                                         fmt::format("--error-exitcode={}", report_status)});
  }
  Observation seen = std::move(built.observed.trials[0]);
  seen.runs = {context.runner->run(trial, step, built.programs[0], {}, {})};
  return seen;
}

std::string report_in(const StepResult& run) {
  static const Pattern report(
      R"((AddressSanitizer: \S+|runtime error: .*)|^(?:==\d+==|=========) ((?:[A-Z][a-z]+ ).*))");
  const auto found = report.groups(run.output);
  return shorten(found ? (*found)[1] + (*found)[2] : last_lines(run.output, 1), 200);
}

/// What decides which code is compiled, and which of it runs.
Strings code_of(const Variant& variant) {
  Strings code = variant.run.args;
  for (const auto& [name, value] : variant.run.env) append(code, {name, value});
  Build build = variant.build;
  for (const Source& source : build.sources) code.push_back(source.file);
  std::ranges::sort(code);
  for (const Strings* flags : flag_lists_of(build)) {
    for (const Argument& argument : Arguments(*flags).with_forwarded()) {
      if (argument.means(Meaning::define) || argument.means(Meaning::undefine) ||
          argument.names_headers())
        append(code, {std::string(argument.row->name), argument.text});
    }
  }
  return code;
}

/// Those that cost much, and so watch only one program.
std::vector<Checker> thorough_checkers(const Variant& variant) {
  using enum Sanitizer;
  std::vector<Checker> checkers;
  if (variant.run.gpu) {
    for (const Sanitizer tool : {memcheck, initcheck, racecheck, synccheck})
      checkers.push_back({Checker::Kind::compute_sanitizer, tool});
  } else if (find_program("valgrind")) {
    checkers.push_back({Checker::Kind::valgrind});
  }
  return checkers;
}

}  // namespace

Strings flaws_in(const Observation& seen) {
  static const Pattern flaw(
      "missing return statement|no return statement|control reaches end|does not return a value|"
      "before its value is set|uninitialized|division by zero|right operand of \"%\" is zero|"
      "subscript out of range|shift count|result is out of range|never defined|"
      "referenced but not defined|is not allowed|address of local variable|to local variable|"
      "to local temporary|-Wformat[=\\]]|format string|-Wwrite-strings|from a string literal");
  Strings flaws;
  for (const StepResult& step : seen.build) {
    for (const Diagnostic& warning : diagnostics_in(step.output, Severity::warning)) {
      if (flaw.found_in(warning.message)) add_once(flaws, warning.message);
    }
  }
  return flaws;
}

std::string Checker::name() const {
  if (kind == Kind::compute_sanitizer) return "compute-sanitizer's " + name_of(gpu_tool);
  return kind == Kind::valgrind ? "Valgrind" : "ASan and UBSan";
}

Soundness::Soundness(Context& context, const ReduceGoal& goal, const Records& original)
    : context_(context) {
  if (runs_nvrtc_program(*goal.subject.variant)) return;  // none of the user's code runs
  const CasePtr& owner = goal.subject.owner;
  const Subjects rows = subjects_of(owner);
  std::vector<Probe> programs;
  for (const Record& record : original) {
    const Subject& row = *first_where(rows, [&](auto& own) { return own.name() == record.name(); });
    for (const Observation& seen : record.observations) {
      if (seen.runs.empty() || seen.variant == trivial_control_name) continue;
      const Variant* variant = variant_named(owner, seen.variant, seen.role).variant;
      // A control is correct on both toolkits, so one will do.
      if (variant->is_control() &&
          any_of(programs, [&](const Probe& other) { return other.variant == variant; }))
        continue;
      programs.push_back({row, variant, record.toolchain == goal.bad->name ? goal.bad : goal.good,
                          assess(*row.variant, *variant, seen).correct()});
    }
  }
  const Probe* witness = first_where(programs, [&](const Probe& program) {
    return program.is_correct && code_of(*program.variant) == code_of(*goal.subject.variant);
  });
  if (witness == nullptr && goal.symptom->step == Phase::run) {
    objection_ =
        "this program runs correctly with no toolkit here, nor with a control that changes only "
        "compiler options, so nothing could tell a smaller one with the bug from one that is "
        "simply wrong";
    return;
  }
  for (const Probe& program : programs) admit(program);
  if (witness == nullptr) return;
  for (const Checker& checker : thorough_checkers(*witness->variant)) {
    Probe probe = *witness;
    probe.checker = checker;
    admit(probe);
  }
}

void Soundness::admit(Probe probe) {
  if (!objection_.empty()) return;
  Result result = check(probe, probe.row.owner);
  if (result.problem.empty()) {
    probe.flaws = std::move(result.flaws);
    probes_.push_back(std::move(probe));
    return;
  }
  // Where the bug shows, the report may be of the bug. Valgrind does not know every processor.
  if (!probe.is_correct || (probe.checker.kind == Checker::Kind::valgrind && !result.is_report))
    return;
  objection_ = fmt::format(
      "{} on {} {} {}: {}", probe.variant->name, probe.toolkit->name,
      result.is_report ? "has an error of its own, according to" : "cannot be checked with",
      probe.checker.name(), result.problem);
}

Soundness::Result Soundness::check(const Probe& probe, const CasePtr& owner) const {
  const Subject tried = variant_named(owner, probe.variant->name, probe.variant->role);
  const HostCompiler host =
      context_.machine->choose_host(*probe.toolkit, "", tried.variant->needs.host).host;
  const Subject copy = checked_copy(tried, *probe.row.variant, probe.checker, host);
  Cell cell = set_up_cell(context_, cells_here(context_, {{copy}, {probe.toolkit}}).at(0));
  if (cell.obstacle) return {cell.obstacle->text};
  cell.trials.resize(1);
  BuiltCell built = build_cell(cell, *context_.runner, context_.cache);
  if (const Observation& made = built.observed.trials.at(0); !made.built())
    return {describe(made.build.back())};
  const Observation seen = run_checked_copy(context_, std::move(built), probe.checker);
  if (seen.runs.empty()) return {"the tool is missing, or the program could not be started"};
  for (const StepResult& run : seen.runs) {
    if (run.fault) return {run.fault->text};
    if (run.exit == report_status) return {report_in(run), true};
  }
  if (const Assessment found = assess(*copy.variant, seen); probe.is_correct && !found.correct())
    return {found.sightings.empty() ? found.failure : found.sightings[0].text};
  return {.flaws = flaws_in(seen)};
}

Strings Soundness::checkers() const {
  Strings names;
  for (const Probe& probe : probes_) add_once(names, probe.checker.name());
  return names;
}

bool Soundness::holds(const CasePtr& candidate) const {
  return all_of(probes_, [&](const Probe& probe) {
    const Result result = check(probe, candidate);
    return result.problem.empty() &&
           all_of(result.flaws, [&](const std::string& flaw) { return has(probe.flaws, flaw); });
  });
}

}  // namespace curepro
