// The ordinary case that a finding becomes.
#include <cmath>

#include "compiler/diagnostics.hpp"
#include "kernel/print.hpp"
#include "kernel/real.hpp"
#include "suite/case_reader.hpp"
#include "suite/editor.hpp"
#include "workflow/author/draft.hpp"
#include "workflow/hunt/study.hpp"

namespace curepro {
namespace {

using kernel::cpp_literal;
using kernel::Mismatch;

constexpr const char* case_entry = "compute";

Mismatch checked_place(const Attempt& attempt) {
  return attempt.mismatches.empty() ? Mismatch{} : attempt.mismatches[0];
}

/// The shortest run of rows that the threads' inputs repeat.
int period_of_inputs(const Kernel& one) {
  for (int period = 1;; ++period) {
    const bool repeats = all_of(one.inputs, [&](const kernel::Input& input) {
      for (int thread = period; thread < one.threads; ++thread) {
        if (input.value(thread) != input.value(thread - period)) return false;
      }
      return true;
    });
    if (repeats) return period;
  }
}

std::string inputs_code(const Kernel& one) {
  const int period = period_of_inputs(one);
  Strings rows;
  for (int thread = 0; thread < period; ++thread) {
    Strings values;
    for (const kernel::Input& input : one.inputs) {
      if (input.source != kernel::Source::parameter)
        values.push_back(cpp_literal(input.value(thread), one.variables[input.variable]));
    }
    rows.push_back("{" + join(values, ", ") + "}");
  }
  if (period == one.threads)
    return fmt::format("  Row rows[] = {{{}}};\n",
                       join(rows, period > 4 ? ",\n                " : ", "));
  return fmt::format(
      "  const Row inputs[] = {{{}}};\n  Row rows[{}];\n  for (int i = 0; i < {}; ++i) rows[i] = "
      "inputs[{}];\n",
      join(rows, ", "), one.threads, one.threads,
      period == 1 ? "0" : fmt::format("i % {}", period));
}

std::string object_code(const Kernel& one) {
  return fmt::format(R"(  alignas(64) static unsigned char bytes[{0}];
  for (int i = 0; i < {0}; ++i) bytes[i] = {1};
  const {2}* object = reinterpret_cast<const {2}*>(bytes);
  {2}* copy;
  check(cudaMalloc(&copy, sizeof bytes), "cudaMalloc");
  check(cudaMemcpy(copy, bytes, sizeof bytes, cudaMemcpyHostToDevice), "cudaMemcpy");
)",
                     kernel::object_size, kernel::object_byte_formula,
                     kernel::record_name(static_cast<int>(one.records.size()) - 1));
}

std::string verdict_code(const Kernel& one, const Attempt& attempt) {
  const auto [thread, output] = checked_place(attempt);
  const kernel::Type type = one.outputs.at(output);
  const kernel::Word want = attempt.want.at(output)[thread];
  std::string is_right = "got == want";
  if (is_real(type))
    is_right = std::isnan(real_of(want, type)) ? "got != got"
                                               : "std::memcmp(&got, &want, sizeof got) == 0";
  const char* format = is_real(type) ? "%.17g" : (is_signed(type) ? "%lld" : "%#llx");
  const char* widened = is_real(type) ? "" : (is_signed(type) ? "1ll * " : "1ull * ");
  return fmt::format(
      "  const {0} got = rows[{1}].{2}, want = {3};\n  if ({4}) return 0;\n"
      "  std::printf(\"WRONG: got {5}, want {5}\\n\", {6}got, {6}want);\n  return 1;\n",
      cpp_name(type), thread, result_name(one, output),
      one.records.empty() ? cpp_literal(want, type) : kernel::readings_of(one.records).at(output),
      is_right, format, widened);
}

std::string program_text(const Kernel& one, const Attempt& attempt) {
  std::string arguments = one.records.empty() ? "device" : "device, copy";
  for (const kernel::Input& input : one.inputs) {
    if (input.source == kernel::Source::parameter)
      arguments += ", " + cpp_literal(input.value(0), one.variables[input.variable]);
  }
  return fmt::format(R"({}#include <cstdio>
#include <cstdlib>
#include <cstring>

{}
// A CUDA error gets an exit status of its own.
void check(cudaError_t status, const char* call) {{
  if (status == cudaSuccess) return;
  std::printf("%s: %s\n", call, cudaGetErrorName(status));
  std::exit(2);
}}

int main() {{
{}{}  Row* device;
  check(cudaMalloc(&device, sizeof rows), "cudaMalloc");
  check(cudaMemcpy(device, rows, sizeof rows, cudaMemcpyHostToDevice), "cudaMemcpy");
  {}<<<1, {}>>>({});
  check(cudaGetLastError(), "the launch");
  check(cudaMemcpy(rows, device, sizeof rows, cudaMemcpyDeviceToHost), "the kernel");
{}}}
)",
                     kernel::cpp_includes({one}), cpp_text(one, case_entry),
                     one.records.empty() ? "" : object_code(one), inputs_code(one), case_entry,
                     one.threads, arguments, verdict_code(one, attempt));
}

std::string source_text(const Study& study, const Kernel& one, const Attempt& attempt) {
  if (study.finding.kind == Fate::wrong_result) return program_text(one, attempt);
  return kernel::cpp_includes({one}) + cpp_text(one, case_entry);
}

std::string symptom_sentence(const Kernel& one, const Attempt& attempt) {
  if (attempt.fate != Fate::wrong_result)
    return fmt::format("The build fails: {}.", signature_of(attempt.step).text);
  if (!attempt.fault.empty()) return fmt::format("The kernel ends with {}.", attempt.fault);
  const auto [thread, output] = checked_place(attempt);
  const Strings names = kernel::variable_names(one);
  Strings inputs;
  for (const kernel::Input& input : one.inputs)
    inputs.push_back(names[input.variable] + " = " +
                     cpp_literal(input.value(thread), one.variables[input.variable]));
  return wrong_value_text(inputs, result_name(one, output),
                          cpp_literal(attempt.got[output][thread], one.outputs[output]),
                          cpp_literal(attempt.want[output][thread], one.outputs[output])) +
         (one.threads > 1 ? fmt::format(", in thread {}.", thread) : ".");
}

Signature case_signature(const Attempt& attempt) {
  if (attempt.fate != Fate::wrong_result) return signature_of(attempt.step);
  if (attempt.fault.empty()) return {.step = Phase::run, .exit = 1, .pattern = "^WRONG: got"};
  return {.step = Phase::run,
          .exit = 2,
          .pattern =
              "^the kernel: "
              "cudaError(Illegal|Misaligned|Invalid(Pc|AddressSpace)|LaunchFailure|HardwareStack)"};
}

std::string finder_of(const Study& study) {
  return study.cause_in_slice.empty() ? "hunt" : "crosscheck";
}

Strings case_flags(const Study& study) {
  Strings flags = kernel::cpp_flags({study.source});
  for (const std::string& flag : study.ptxas_flags) flags.push_back("-Xptxas=" + flag);
  return flags;
}

std::string case_toml(const Study& study) {
  const HuntFinding& finding = study.finding;
  const bool runs = finding.kind == Fate::wrong_result;
  Strings measured;
  for (const Sight& sight : study.sights) {
    if (study.source_fails) add_once(measured, sight.version.nvcc.str());
  }
  Strings causes{finding.causes.principal()};
  if (!study.cause_in_slice.empty()) add_once(causes, study.cause_in_slice);
  Strings tags{name_of(finding.tool), finder_of(study)};
  if (study.source.has_asm()) tags.emplace_back("inline-ptx");
  if (finding.kind == Fate::crash) tags.emplace_back("compiler-crash");
  std::string text = fmt::format(
      "format = {}\ntitle = {}\nkind = \"compiler-bug\"\nimpact = \"{}\"\ntags = {}\nblame = {}\n",
      case_format, toml_string(finding.title()),
      name_of(runs ? Impact::wrong_result : Impact::build_failure), toml_list(tags),
      toml_list({name_of(finding.tool)}));
  if (!study.family.empty()) text += "family = " + toml_string(study.family) + '\n';
  text += fmt::format("hunt_causes = {}\nlinks = []\nmeasured = {}\n", toml_list(causes),
                      toml_list(measured));
  if (runs && study.source_fails) text += "measured_arch = " + toml_list({finding.arch}) + '\n';
  text += fmt::format("\n[build]\nsources = [\"repro.cu\"]\nflags = {}\narch = {}\n",
                      toml_list(case_flags(study)), toml_string(finding.arch));
  text += runs ? "\n[run]\ngpu = true\n" : "emit = \"cubin\"\n";
  if (study.specimen.attempt.step.limit == LimitKind::time)
    text += fmt::format("limits.time = \"{:.0f}s\"\n", study.specimen.attempt.step.seconds);
  if (finding.kind == Fate::hang)
    text += fmt::format("limits.memory = \"{}MiB\"\n", memory_for_a_kernel / MiB);
  text += symptoms_toml({{case_signature(study.specimen.attempt), fit_range(study.sights)}});
  if (!finding.workarounds.empty())
    text += fmt::format(
        "\n[[variant]]\nname = \"less-optimized\"\nrole = \"workaround\"\nbuild.extra_flags = {}\n",
        toml_list({finding.workarounds[0]}));
  if (study.control)
    text +=
        "\n[[variant]]\nname = \"simpler\"\nrole = \"control\"\nbuild.sources = [\"control.cu\"]\n";
  return text;
}

std::string case_readme(const Study& study) {
  const HuntFinding& finding = study.finding;
  std::string cause = fmt::format("The fault is in {}.", name_of(finding.tool));
  if (study.diagnosis) cause += " " + study.diagnosis->sentence;
  std::string workaround = "No flag that was tried avoids it.";
  if (!finding.workarounds.empty())
    workaround = fmt::format("Build with `{}`.", join(finding.workarounds, "` or `"));
  if (study.control) workaround += " `control.cu` is a like kernel that has no fault.";
  std::string report =
      fmt::format("`curepro {}` found it with {}, in {}.", finder_of(study), finding.toolchain,
                  !study.cause_in_slice.empty()
                      ? "a slice of real code"
                      : fmt::format("kernel {} of seed {}", finding.number, finding.seed));
  report += finding.known.empty() ? " The suite has no case for it."
                                  : fmt::format(" It has the cause of the case {}.", finding.known);
  if (!study.source_fails)
    report +=
        "\nIt was seen in a PTX file with the instructions of this asm statement. The source "
        "itself is not measured until `curepro update` has run it.";
  return fmt::format(
      "# {}\n\n## Symptom\n\n{}\n\n## Cause\n\n{}\n\n## Workaround\n\n{}\n\n## Report\n\n{}\n",
      finding.title(), finding.symptom, cause, workaround, report);
}

}  // namespace

void write_up(Study& study) {
  static const Pattern not_in_a_name("[^a-z0-9]+");
  static const Pattern function_body(R"((?s)__global__[^\n]*\n(.*\n)\})");
  HuntFinding& finding = study.finding;
  const Attempt& attempt = study.specimen.attempt;
  finding.symptom = symptom_sentence(study.source, attempt);
  finding.code = indent(kernel::records_text(study.source.records), "  ") +
                 function_body.capture(cpp_text(study.source, case_entry));
  const std::string words =
      finding.kind == Fate::wrong_result
          ? "gpu " + finding.causes.principal()
          : fmt::format("{} {} {}", name_of(finding.tool), name_of(finding.kind),
                        kernel::kinds_in(study.source));
  finding.name = join(split(not_in_a_name.replace(words, " "), " "), "-");
  finding.files = {{"case.toml", case_toml(study)},
                   {"README.md", case_readme(study)},
                   {"repro.cu", source_text(study, study.source, attempt)}};
  if (study.control)
    finding.files["control.cu"] = source_text(study, study.control->kernel, study.control->attempt);
}

}  // namespace curepro
