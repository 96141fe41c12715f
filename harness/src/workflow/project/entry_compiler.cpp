#include "workflow/project/entry_compiler.hpp"

#include <cstring>

#include "compiler/entry_reader.hpp"
#include "compiler/messages.hpp"
#include "model/arch.hpp"
#include "suite/in_place.hpp"
#include "util/shell.hpp"
#include "workflow/author/try.hpp"

namespace curepro {
namespace {

/// The compile as `bisect` runs it, with the toolkit and the output where its variables say.
Strings command_for_bisect(const BuildEntry& entry, const StepResult& step) {
  std::string line = "cd " + shell_quote(entry.folder.native()) + " && env -u CUDA_ROOT LC_ALL=C";
  for (const auto& [name, value] : entry.variables)
    line += fmt::format(" {}={}", name, shell_quote(value));
  for (size_t i = 0; i < step.argv.size(); ++i) {
    line +=
        step.argv[i] == toolkit_headers_mark
            ? fmt::format(R"( "$CUDA_HOME/include" {} "$CUDA_HOME/include/cccl")", step.argv[i - 1])
            : " " + shell_quote(step.argv[i]);
  }
  if (entry.runs_nvcc()) line += R"( -ccbin "$CUDAHOSTCXX")";
  if (entry.compiler == EntryCompiler::clang_cuda) line += R"( --cuda-path="$CUDA_HOME")";
  return {"sh", "-c", line + R"( -o "$CUREPRO_SCRATCH/out")"};
}

Diagnostics messages_of(const StepResult& step, Severity severity, const BuildEntry& entry) {
  Diagnostics messages = diagnostics_in(step.output, severity);
  for (Diagnostic& message : messages) {
    if (!message.file.empty() && !message.file.starts_with('<'))
      message.file = path_from(entry.folder, message.file);
  }
  return messages;
}

Diagnostics errors_of(const Sample& failing, const PlannedEntry& planned, const Toolkits& ends) {
  const StepResult& step = *failing.failed_step();
  const Strings options = planned.entry.host.empty() || planned.host.empty()
                              ? Strings{}
                              : Strings{"--host", planned.host};
  const auto bisect = [&](const std::string& pattern) {
    return bisect_command(ends, pattern, options, command_for_bisect(planned.entry, step));
  };
  Diagnostics errors;
  if (!step.crashed()) errors = messages_of(step, Severity::error, planned.entry);
  std::set<std::string> met;
  for (Diagnostic& error : errors) {
    if (met.insert(error.message).second) error.bisect_command = bisect(pattern_for(error));
  }
  if (!errors.empty()) return errors;
  Diagnostic whole{.message = failing.failure->text};
  // A plain command has no limit of time or memory; `curepro new` makes a case that has.
  if (!step.met_limit())
    whole.bisect_command =
        bisect(step.signal ? fmt::format("{}|signal {}", strsignal(*step.signal), *step.signal)
                           : failing.failure->pattern);
  return {whole};
}

CompiledEntry compile_once(Context& context, const PlannedEntry& planned, const ToolkitPtr& toolkit,
                           const Toolkits& ends) {
  const Subject subject = case_of_entry(planned.entry, planned.program_hash);
  const CellRequest request{planned.has_figures ? with_figures(subject) : subject, toolkit,
                            planned.host, planned.overlay};
  const BuiltCell built = build_requested(context, request);
  CompiledEntry compiled{.includes_cuda = built.cell.used.includes_cuda};
  BuildSide& side = compiled.side;
  side.build.setup = setup_of(built.cell);
  side.build.folder = planned.entry.folder;
  if (!built.observed.trials.empty()) {
    side.build.step = built.observed.trials[0].build.back();
    compiled.cached = side.build.step.cached;
    side.warnings = messages_of(side.build.step, Severity::warning, planned.entry);
    if (built.observed.trials[0].built()) {
      side.state = BuildState::builds;
      side.figures = built.observed.trials[0].figures;
      return compiled;
    }
  }
  const Sample sample = sample_of(request, conclude(built, Require::nothing));
  if (!sample.failure) {
    side.reason = sample.record.reason;
    return compiled;
  }
  side.state = BuildState::fails;
  side.errors = errors_of(sample, planned, ends);
  side.missing_header = missing_header(side.build.step);
  return compiled;
}

/// The next one up that the toolkit has, or else its newest.
std::string nearest_arch(const Toolkit& toolkit, int number) {
  std::set<int> numbers;
  for (const std::string& arch : toolkit.archs) numbers.insert(arch_number(arch));
  if (numbers.empty()) return std::string(default_arch);
  const auto next = numbers.upper_bound(number);
  return fmt::format("sm_{}", next == numbers.end() ? *numbers.rbegin() : *next);
}

}  // namespace

CompiledEntry compile_entry(Context& context, PlannedEntry planned, const ToolkitPtr& toolkit,
                            const Toolkits& ends) {
  Diagnostics refusals;
  std::string refusing_output;
  for (std::set<int> refused;;) {
    CompiledEntry compiled = compile_once(context, planned, toolkit, ends);
    BuildSide& side = compiled.side;
    const int number = side.errors.empty() ? 0 : refused_arch(side.errors[0].message);
    if (number != 0 && refused.insert(number).second) {
      refusals.push_back(
          {.message = fmt::format(
               "CUDA {} cannot build for sm_{} (Unsupported gpu architecture 'compute_{}')",
               toolkit->version.nvcc.series().str(), number, number),
           .bisect_command = side.errors[0].bisect_command});
      refusing_output += side.build.step.output;
      planned.entry = with_other_arch(planned.entry, number, nearest_arch(*toolkit, number));
      continue;
    }
    if (number != 0) side.errors.clear();  // it is named where we cannot take it out
    if (!refusals.empty()) side.state = BuildState::fails;
    side.errors.insert(side.errors.begin(), refusals.begin(), refusals.end());
    side.build.earlier_output = refusing_output;
    return compiled;
  }
}

}  // namespace curepro
