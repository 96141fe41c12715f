#include "kernel/shrink.hpp"

#include <bit>
#include <set>

#include "kernel/edits.hpp"
#include "kernel/evaluate.hpp"
#include "kernel/print.hpp"
#include "util/lists.hpp"

namespace curepro::kernel {
namespace {

struct Candidate {
  Edit edit;
  Kernel kernel;
  uint64_t complexity;
};

/// Those that keep the rules and are simpler, the simplest first.
std::vector<Candidate> candidates_of(const Kernel& kernel, Edits edits) {
  const uint64_t now = complexity_of(kernel);
  std::vector<Candidate> candidates;
  for (Edit& edit : edits) {
    Kernel changed = kernel;
    edit.apply(changed);
    changed = tidied(std::move(changed));
    const uint64_t complexity = complexity_of(changed);
    if (complexity < now && broken_rule(changed).empty())
      candidates.push_back({std::move(edit), std::move(changed), complexity});
  }
  std::ranges::stable_sort(candidates, {}, &Candidate::complexity);
  return candidates;
}

class KernelShrinker {
 public:
  KernelShrinker(Kernel kernel, int thread, const FailureTest& test, Effort effort)
      : best_(std::move(kernel)), thread_(thread), test_(test), effort_(effort) {}

  Kernel run() && {
    const std::vector<Pass> passes = shrinking_passes(effort_.depth);
    // After a gain the same pass goes on, and the others only once it is stuck.
    for (size_t pass = 0, stuck = 0; stuck < passes.size() && spent_ < effort_.in_all;) {
      if (improve(passes[pass])) {
        stuck = 0;
      } else {
        ++stuck;
        pass = (pass + 1) % passes.size();
      }
    }
    return std::move(best_);
  }

 private:
  bool is_worth_trying(const Kernel& kernel) {
    const std::string text =
        kernel.language == Language::cpp ? cpp_text(kernel, "") : join(ptx_lines(kernel), "");
    return tried_.insert(std::hash<std::string>{}(text)).second && is_sound(kernel);
  }

  /// Takes the simplest that fails, and says which do.
  std::vector<size_t> adopt_among(const Kernels& kernels) {
    if (kernels.empty()) return {};
    spent_ += kernels.size();
    const std::vector<std::optional<int>> threads = test_(kernels);
    std::vector<size_t> failing;
    for (size_t i = 0; i < kernels.size(); ++i) {
      if (!threads[i]) continue;
      failing.push_back(i);
      if (complexity_of(kernels[i]) >= complexity_of(best_)) continue;
      best_ = kernels[i];
      thread_ = threads[i].value_or(0);
    }
    return failing;
  }

  /// Edits that each keep the failure mostly do so together, which saves a round for each.
  void combine(Kernel start, const Edits& edits) {
    Kernels together;
    std::set<size_t> places;
    for (const Edit& edit : edits) {
      if (!places.insert(edit.place).second) continue;
      Kernel changed = start;
      edit.apply(changed);
      Kernel tidy = tidied(changed);
      if (!is_sound(tidy)) continue;
      start = std::move(changed);
      if (complexity_of(tidy) < complexity_of(best_) && is_worth_trying(tidy))
        together.push_back(std::move(tidy));
    }
    adopt_among(together);
  }

  bool improve(Pass pass) {
    const Kernel start = best_;
    std::vector<Candidate> candidates = candidates_of(start, pass(start, thread_));
    for (auto next = candidates.begin(); next != candidates.end() && spent_ < effort_.in_all;) {
      Kernels kernels;
      Edits edits;
      for (; next != candidates.end() && kernels.size() < effort_.at_once; ++next) {
        if (!is_worth_trying(next->kernel)) continue;
        kernels.push_back(std::move(next->kernel));
        edits.push_back(next->edit);
      }
      Edits good;
      for (const size_t index : adopt_among(kernels)) good.push_back(edits[index]);
      if (good.size() > 1) combine(start, good);
      if (!good.empty()) return true;
    }
    return false;
  }

  Kernel best_;
  int thread_;
  const FailureTest& test_;
  Effort effort_;
  size_t spent_ = 0;
  std::set<size_t> tried_;
};

Kernel with_inputs_of(Kernel kernel, int first, int period, int threads) {
  kernel.threads = threads;
  for (Input& input : kernel.inputs) {
    Lanes values{};
    for (int thread = 0; thread < most_threads; ++thread)
      values[thread] = input.value(first + thread % period);
    input.values = std::make_shared<Lanes>(values);
  }
  return kernel;
}

}  // namespace

bool is_sound(const Kernel& kernel) { return broken_rule(kernel).empty() && evaluate(kernel); }

Kernel slice_for(const Kernel& kernel, size_t output) {
  Kernel slice = kernel;
  std::erase_if(slice.statements, [&](const Statement& statement) {
    return statement.action == Action::store && statement.target != static_cast<int>(output);
  });
  return tidied(std::move(slice));
}

Kernel shrunk(Kernel kernel, int thread, const FailureTest& test, Effort effort) {
  return KernelShrinker(std::move(kernel), thread, test, effort).run();
}

Kernels neighbours_of(const Kernel& kernel, int thread) {
  Edits edits;
  for (const Pass pass : shrinking_passes(Depth::details)) append(edits, pass(kernel, thread));
  std::vector<Candidate> candidates = candidates_of(kernel, std::move(edits));
  Kernels neighbours;
  for (auto next = candidates.rbegin(); next != candidates.rend(); ++next) {
    if (is_sound(next->kernel)) neighbours.push_back(std::move(next->kernel));
  }
  return neighbours;
}

Kernels with_plainer_inputs(const Kernel& kernel, const std::vector<int>& failing_threads) {
  std::vector<int> threads = failing_threads;
  std::ranges::stable_sort(threads, {}, [&](int thread) {
    Word digits = 0;
    for (const Input& input : kernel.inputs) {
      const Exact number =
          extended(input.value(thread), width_of(kernel.variables[input.variable]), true);
      digits += std::bit_width(static_cast<Word>(number < 0 ? -number : number));
    }
    return digits;
  });
  threads.resize(std::min<size_t>(threads.size(), 3));
  Kernels plainer;
  for (const int thread : threads) plainer.push_back(with_inputs_of(kernel, thread, 1, 1));
  for (const int period : {1, 2, 4, warp_size}) {
    for (const int thread : threads) {
      for (const int count : {thread + 1, warp_size, kernel.threads})
        plainer.push_back(with_inputs_of(kernel, thread / period * period, period, count));
    }
  }
  std::erase_if(plainer, [](const Kernel& one) { return !is_sound(one); });
  return plainer;
}

Kernels cpp_forms_of(const Kernel& kernel) {
  Kernel plain = kernel;
  plain.language = Language::cpp;
  for (Statement& statement : plain.statements) statement.in_asm = false;
  Kernels forms{plain};
  Kernel all_asm = plain;
  for (size_t i = 0; i < plain.statements.size(); ++i) {
    const Statement& statement = plain.statements[i];
    if (statement.action != Action::assign || !statement.op->fits_asm()) continue;
    forms.emplace_back(plain).statements[i].in_asm = all_asm.statements[i].in_asm = true;
  }
  forms.push_back(all_asm);
  forms.emplace_back(kernel).language = Language::ptx_in_cpp;
  std::erase_if(forms, [](const Kernel& form) { return !broken_rule(form).empty(); });
  return forms;
}

std::optional<Kernel> ptx_form_of(Kernel kernel) {
  kernel.language = Language::ptx;
  if (!kernel.records.empty() || !broken_rule(kernel).empty()) return std::nullopt;
  return kernel;
}

Kernels equivalents_of(const Kernel& kernel) {
  Kernel loading = kernel;
  Kernel branching = kernel;
  for (Statement& statement : branching.statements) statement.predicated = false;
  for (Statement& statement : loading.statements) {
    for (size_t i = 0; i < statement.operand_count(); ++i) {
      if (!statement.operands[i].is_constant()) continue;
      if (statement.action == Action::assign && statement.op->slots[i].use == Use::truth_table)
        continue;
      Lanes values;
      values.fill(statement.operands[i].constant);
      statement.operands[i] = {
          loading.add_input(kernel.operand_type(statement, i), Source::load, values)};
    }
  }
  return {tidied(std::move(loading)), branching};
}

}  // namespace curepro::kernel
