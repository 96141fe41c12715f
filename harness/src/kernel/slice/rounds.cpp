#include "kernel/slice/rounds.hpp"

#include <cmath>

#include "kernel/generate/random.hpp"
#include "kernel/real.hpp"
#include "kernel/shrink.hpp"
#include "util/lists.hpp"

namespace curepro::kernel {
namespace {

constexpr size_t pool_size = 4096;
using ValuePool = std::array<Word, pool_size>;

Word pooled_value(Random& random, Type type) {
  if (is_integer(type) || type == pred) return edge_value(random, type == pred ? u8 : type);
  if (type == f16x2 || type == bf16x2) {
    const Type half = type == f16x2 ? f16 : bf16;
    const Word low = pooled_value(random, half);
    return pooled_value(random, half) << 16 | low;
  }
  if (random.percent(2)) return bits_of(random.pick(std::array{INFINITY, -INFINITY, NAN}), type);
  if (is_real(type)) return edge_value(random, type);
  return bits_of(real_of(edge_value(random, f32), f32), type);
}

/// Drawing from these takes a fraction of the time that making a value does.
const ValuePool& pool_of(Type type) {
  static const auto pools = [] {
    std::vector<ValuePool> all(type_count);
    for (size_t i = 0; i < type_count; ++i) {
      Random random(0, i);
      for (Word& value : all[i]) value = pooled_value(random, static_cast<Type>(i));
    }
    return all;
  }();
  return pools[static_cast<size_t>(type)];
}

std::vector<Word> constants_in(const Kernel& kernel, Type type) {
  std::vector<Word> constants;
  for (const Statement& statement : kernel.statements) {
    for (size_t i = 0; i < statement.operand_count(); ++i) {
      const Type written = kernel.operand_type(statement, i);
      const bool fits = is_real(type) ? written == type : is_integer(written);
      if (statement.operands[i].is_constant() && fits)
        add_once(constants, static_cast<Word>(
                                extended(statement.operands[i].constant, width_of(written), true)));
    }
  }
  return constants;
}

/// Mostly edge values. The others get past comparisons: the slice's own constants and their
/// neighbours, the value of an earlier input, and in every fourth round small numbers, as indexes
/// are.
Lanes values_for(const Slice& slice, const Kernel& round, size_t index, int number) {
  const auto& [holds, range] = slice.inputs[index];
  const bool has_numbers = is_integer(holds);
  const ValuePool& pool = pool_of(holds);
  const std::vector<Word> constants = constants_in(round, is_plain(holds) ? holds : pred);
  const Word span = range.most - range.least;
  Random random(number, index);
  Lanes lanes{};
  for (int thread = 0; thread < (round.inputs[index].is_uniform() ? 1 : round.threads); ++thread) {
    const Word bits = random.bits();
    const Word kind = bits & 15;
    const Word nudge = std::array<Word, 4>{0, 0, 1, ~Word{0}}[bits >> 4 & 3];
    const Word choice = bits >> 8 & 0xffffff;
    Word value = pool[choice % pool_size];
    if (has_numbers && number % 4 == 3 && kind > 3) {
      value = choice & low_bits(1 + static_cast<int>(bits >> 32 & 7));
    } else if (kind < 2 && !constants.empty() && is_plain(holds)) {
      value = constants[choice % constants.size()] + nudge;
      if (has_numbers && (bits >> 6 & 3) == 0) value = -value;
    } else if (kind == 2 && index > 0 &&
               storage_of(slice.inputs[choice % index].holds) == storage_of(holds)) {
      value = round.inputs[choice % index].value(thread) + (has_numbers ? nudge : 0);
    } else if (kind == 3 && has_numbers) {
      value = random.bits();
    }
    value &= low_bits(width_of(holds));
    // No operation promises what it makes of a signalling NaN.
    if (is_real(holds) && is_signalling(value, holds)) value = 0;
    lanes[thread] =
        value < range.least || value > range.most ? range.least + value % (span + 1) : value;
  }
  return lanes;
}

bool is_same_in_all_threads(const Kernel& kernel) {
  return all_of(kernel.inputs, std::mem_fn(&Input::is_uniform)) &&
         !any_of(kernel.statements, [](const Statement& statement) {
           return statement.op != nullptr && statement.op->feature == Feature::thread_index;
         });
}

/// The threads of `gone` return at once.
Kernel without_threads(Kernel kernel, const Threads& gone) {
  Lanes flags{};
  for (int thread = 0; thread < most_threads; ++thread) flags[thread] = gone[thread] ? 1 : 0;
  const Operand flag{kernel.add_input(u32, Source::load, flags)};
  const int leaves = kernel.add_variable(pred);
  kernel.statements.insert(
      kernel.statements.begin(),
      {{Action::assign, leaves, &operation_named("setp.ne.u32"), {flag, Operand::fixed(0)}},
       {Action::open_if, -1, nullptr, {Operand{leaves}}},
       {Action::leave},
       {Action::close_if}});
  return tidied(std::move(kernel));
}

}  // namespace

int rounds_of(const Slice& slice) {
  const Kernel& kernel = slice.kernel;
  if (kernel.inputs.empty()) return 1;
  // A parameter has one value in a round.
  if (is_same_in_all_threads(kernel)) return 128;
  return any_of(kernel.inputs, std::mem_fn(&Input::is_uniform)) ? 48 : 32;
}

Kernel round_of(const Slice& slice, int number) {
  Kernel round = slice.kernel;
  if (is_same_in_all_threads(round)) round.threads = 1;
  for (size_t i = 0; i < round.inputs.size(); ++i)
    round.inputs[i].values = std::make_shared<Lanes>(values_for(slice, round, i, number));
  return round;
}

RoundTruth::RoundTruth(const Kernel& round) {
  Evaluator evaluator(round, OnUndefined::note_thread);
  for (const Statement& statement : round.statements) {
    evaluator.step(statement);
    if (statement.action == Action::store) storing |= evaluator.active();
  }
  undefined = evaluator.undefined();
  storing &= ~undefined;
  want = std::move(evaluator).results();
}

std::vector<Mismatch> RoundTruth::mismatches_of(const Kernel& round, const Results& got) const {
  std::vector<Mismatch> found = mismatches(round, got, want);
  std::erase_if(found, [&](const Mismatch& mismatch) { return undefined[mismatch.thread]; });
  return found;
}

bool is_exercised(const Slice& slice) {
  for (int number = 0; number < std::min(rounds_of(slice), 24); ++number) {
    if (RoundTruth(round_of(slice, number)).storing.any()) return true;
  }
  return false;
}

Kernels defined_forms_of(const Kernel& round, int thread) {
  const Threads undefined = RoundTruth(round).undefined;
  if (undefined.none()) return {round};
  Kernel repaired = round;
  for (Input& input : repaired.inputs) {
    Lanes values = *input.values;
    for (int other = 0; other < round.threads; ++other) {
      if (undefined[other]) values[other] = input.value(thread);
    }
    input.values = std::make_shared<Lanes>(values);
  }
  // What is undefined may depend on the thread's own number.
  Kernels forms{repaired, without_threads(round, undefined)};
  std::erase_if(forms, [](const Kernel& form) { return !is_sound(form); });
  return forms;
}

}  // namespace curepro::kernel
