#include "workflow/crosscheck/miscompile.hpp"

#include "kernel/print.hpp"
#include "kernel/shrink.hpp"
#include "kernel/slice/rounds.hpp"

namespace curepro {
namespace {

bool has_wrong_value(const Attempt& attempt) { return !attempt.mismatches.empty(); }

std::string value_text(kernel::Word bits, kernel::Type type) {
  if (is_real(type)) return kernel::cpp_literal(bits, type);
  return is_signed(type) ? std::to_string(static_cast<int64_t>(number_of(bits, type)))
                         : std::to_string(bits);
}

/// As the first operation that names a sign reads the variable, or else as it is declared.
kernel::Type type_as_read(const Kernel& kernel, int variable) {
  for (const kernel::Statement& statement : kernel.statements) {
    for (size_t i = 0; statement.op != nullptr && i < statement.operand_count(); ++i) {
      const bool says_signed =
          is_signed(statement.op->slots[i].type) || statement.op->stem == "neg";
      if (statement.operands[i].variable == variable && says_signed)
        return kernel::integer_type(width_of(kernel.variables[variable]), true);
    }
  }
  return kernel.variables[variable];
}

Miscompile described(const Specimen& part) {
  const Kernel& kernel = part.kernel;
  const auto [thread, output] = part.attempt.mismatches.at(0);
  const Strings names = kernel::variable_names(kernel);
  Miscompile found{.expression = kernel::ptx_computation(kernel),
                   .got = value_text(part.attempt.got[output][thread], kernel.outputs[output]),
                   .want = value_text(part.attempt.want[output][thread], kernel.outputs[output])};
  for (const kernel::Input& input : kernel.inputs)
    found.inputs.emplace_back(
        names[input.variable],
        value_text(input.value(thread), type_as_read(kernel, input.variable)));
  bool has_thread = false;
  for (const kernel::Statement& statement : kernel.statements) {
    if (statement.origin >= 0) found.origin = statement.origin;
    if (statement.action == kernel::Action::store)
      found.result = statement.operands[0].is_constant() ? "the result"
                                                         : names[statement.operands[0].variable];
    has_thread = has_thread || (statement.op != nullptr &&
                                statement.op->feature == kernel::Feature::thread_index);
  }
  if (has_thread) found.inputs.emplace_back("%tid.x", std::to_string(thread));
  return found;
}

}  // namespace

std::optional<Specimen> MiscompileStudy::first_wrong(const Kernels& kernels) {
  for (const Kernel& one : kernels) {
    Attempt alone = attempt_all(bench_, target_, {one}, settings_for_slices()).at(0);
    if (has_wrong_value(alone)) return Specimen{one, std::move(alone)};
  }
  return std::nullopt;
}

Specimen MiscompileStudy::least_part(const SliceResult& wrong) {
  const std::optional<Specimen> whole = first_wrong(
      kernel::defined_forms_of(wrong.wrong_round.value_or(Kernel{}), wrong.wrong_thread));
  if (!whole) throw Error("it was right when it was built alone");
  const auto test = [&](const Kernels& kernels) {
    std::vector<std::optional<int>> threads;
    for (const Attempt& one : attempt_all(bench_, target_, kernels, settings_for_slices()))
      threads.push_back(has_wrong_value(one) ? std::optional(one.thread()) : std::nullopt);
    return threads;
  };
  return first_wrong({kernel::shrunk(whole->kernel, whole->attempt.thread(), test,
                                     {24, 600, kernel::Depth::cuts})})
      .value_or(*whole);
}

void MiscompileStudy::try_cures(const Slice& slice, Miscompile& found) {
  for (const Remedy& remedy : remedies()) {
    // The others change what cicc makes, and so the user's PTX.
    if (remedy.for_nvcc.empty() && run_slices(bench_, target_, {slice}, remedy).at(0).is_right())
      found.workarounds.push_back(remedy.flag);
  }
  for (const HuntTarget& other : others_) {
    const SliceResult result = run_slices(bench_, other, {slice}).at(0);
    if (result.is_right()) found.right_with.push_back(other.toolkit().version.nvcc.str());
    if (result.wrong_round) found.wrong_with.push_back(other.toolkit().version.nvcc.str());
  }
}

HuntFinding MiscompileStudy::examined(const Specimen& part, const Miscompile& found) {
  {
    const std::lock_guard lock(mutex_);
    if (const auto known = studies_.find(found.expression); known != studies_.end())
      return known->second;
  }
  Examiner::Setting setting{
      .targets = {target_}, .known = known_, .timeout = settings_for_slices().second_chance};
  // Where no flag helps, another release is what shows that the expected value is right.
  const HuntTarget* witness = first_where(others_, [&](const HuntTarget& other) {
    return has(found.right_with, other.toolkit().version.nvcc.str());
  });
  if (found.workarounds.empty() && witness != nullptr) setting.targets.push_back(*witness);
  Examiner examiner(bench_, setting);
  const std::string doubt = examiner.examine(
      {.target = &target_, .specimen = part, .is_sliced = true}, [] { return false; });
  if (!doubt.empty()) throw Error("{}", doubt);
  const std::lock_guard lock(mutex_);
  return studies_.try_emplace(found.expression, examiner.findings().all().at(0)).first->second;
}

/// A cause is told from outside the compiler, so two bugs can share one. Their releases differ.
void MiscompileStudy::doubt_name(Miscompile& found) const {
  const KnownCause* named =
      first_where(known_, [&](auto& one) { return one.name == found.study.known; });
  const auto is_against = [&](const HuntTarget& other) {
    return has(has(named->targets, other.label()) ? found.right_with : found.wrong_with,
               other.toolkit().version.nvcc.str());
  };
  if (named != nullptr && any_of(others_, is_against))
    found.study.relatives = {std::exchange(found.study.known, "")};
}

Miscompile MiscompileStudy::of(const Slice& slice, const SliceResult& wrong) {
  const Specimen part = least_part(wrong);
  std::vector<int> threads;
  for (const kernel::Mismatch& mismatch : part.attempt.mismatches)
    threads.push_back(mismatch.thread);
  Miscompile found =
      described(first_wrong(kernel::with_plainer_inputs(part.kernel, threads)).value_or(part));
  found.toolchain = target_.toolkit().name;
  found.nvcc = target_.toolkit().version.nvcc.str();
  found.arch = target_.arch;
  try_cures(slice, found);
  found.study = examined(part, found);
  doubt_name(found);
  return found;
}

}  // namespace curepro
