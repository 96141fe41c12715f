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

/// The table holds the results of add.s32 and the like without a sign.
kernel::Type type_as_made(const Kernel& kernel) {
  const kernel::Type type = kernel.outputs.at(0);
  const auto last =
      std::ranges::find_if(kernel.statements.rbegin(), kernel.statements.rend(),
                           [](const kernel::Statement& one) { return one.op != nullptr; });
  const kernel::Type with_sign = kernel::integer_type(width_of(type), true);
  const bool says_signed = last != kernel.statements.rend() &&
                           last->op->feature == kernel::Feature::integers &&
                           last->op->name.ends_with("." + ptx_name(with_sign));
  return is_integer(type) && says_signed ? with_sign : type;
}

Miscompile described(const Specimen& part) {
  const Kernel& kernel = part.kernel;
  const auto [thread, output] = part.attempt.mismatches.at(0);
  const Strings names = kernel::variable_names(kernel);
  const kernel::Type type = type_as_made(kernel);
  Miscompile found{.expression = kernel::ptx_computation(kernel),
                   .got = value_text(part.attempt.got[output][thread], type),
                   .want = value_text(part.attempt.want[output][thread], type)};
  for (const kernel::Input& input : kernel.inputs)
    found.inputs.emplace_back(
        names[input.variable],
        value_text(input.value(thread), type_as_read(kernel, input.variable)));
  bool has_thread = false;
  for (const kernel::Statement& statement : kernel.statements) {
    if (statement.origin >= 0 && statement.op != nullptr) found.origin = statement.origin;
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

void MiscompileStudy::try_cures(const Kernel& part, Miscompile& found) {
  const auto attempt = [&](const HuntTarget& target, const Remedy& remedy) {
    return attempt_all(bench_, target, {part}, settings_for_slices(remedy)).at(0);
  };
  for (const Remedy& remedy : remedies()) {
    // The others change what cicc makes, and so the user's PTX.
    if (remedy.for_nvcc.empty() && attempt(target_, remedy).passed())
      found.workarounds.push_back(remedy.flag);
  }
  for (const HuntTarget& other : others_) {
    const Attempt seen = attempt(other, {});
    if (seen.passed()) found.right_with.push_back(other.toolkit().version.nvcc.str());
    if (has_wrong_value(seen)) found.wrong_with.push_back(other.toolkit().version.nvcc.str());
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
      {.target = &target_, .specimen = part, .cause_in_slice = causes_shown_by(part).principal()},
      [] { return false; });
  if (!doubt.empty()) throw Error("{}", doubt);
  const std::lock_guard lock(mutex_);
  return studies_.try_emplace(found.expression, examiner.findings().all().at(0)).first->second;
}

/// A cause is told from outside the compiler, so two bugs can share one, and shrinking can lead
/// from one bug to another. A case has to fit before and after that, and in every release tried.
void MiscompileStudy::name_case(const Specimen& part, Miscompile& found) const {
  const Causes before = causes_shown_by(part);
  HuntFinding& study = found.study;
  study.relatives.clear();
  for (const KnownCause& known : known_) {
    const auto fits = [&](const Causes& causes) {
      return has(known.causes, causes.principal()) ||
             any_of(causes.all(),
                    [&](const std::string& cause) { return has(known.causes, cause); });
    };
    const auto is_against = [&](const HuntTarget& other) {
      return has(has(known.targets, other.label()) ? found.right_with : found.wrong_with,
                 other.toolkit().version.nvcc.str());
    };
    if (!has(known.blame, "ptxas") || !(fits(before) || fits(study.causes))) continue;
    study.relatives.push_back(known.name);
    if (fits(before) && fits(study.causes) && has(known.targets, target_.label()) &&
        !any_of(others_, is_against))
      found.fitting_cases.push_back(known.name);
  }
  study.known = found.fitting_cases.size() == 1 ? found.fitting_cases[0] : "";
  if (!study.known.empty()) study.relatives.clear();
}

MiscompileStudy::Found MiscompileStudy::all_in(Slice slice, SliceResult result) {
  constexpr size_t most_in_a_slice = 6;
  Found found;
  try {
    while (result.wrong_round) {
      if (found.miscompiles.size() == most_in_a_slice)
        throw Error("it has more faults than were studied");
      found.miscompiles.push_back(first_in(result));
      std::optional<Slice> rest = kernel::without_operation(slice, found.miscompiles.back().origin);
      if (!rest) throw Error("its other operations were not run again");
      slice = std::move(*rest);
      result = run_slices(bench_, target_, {slice}).at(0);
    }
    found.doubt = result.problem;
  } catch (const Error& doubt) {
    found.doubt = fmt::format("a slice was wrong, but is not confirmed: {}", doubt.what());
  }
  return found;
}

Miscompile MiscompileStudy::first_in(const SliceResult& wrong) {
  const Specimen part = least_part(wrong);
  std::vector<int> threads;
  for (const kernel::Mismatch& mismatch : part.attempt.mismatches)
    threads.push_back(mismatch.thread);
  Miscompile found =
      described(first_wrong(kernel::with_plainer_inputs(part.kernel, threads)).value_or(part));
  found.toolchain = target_.toolkit().name;
  found.nvcc = target_.toolkit().version.nvcc.str();
  found.arch = target_.arch;
  try_cures(part.kernel, found);
  found.study = examined(part, found);
  name_case(part, found);
  return found;
}

}  // namespace curepro
