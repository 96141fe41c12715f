#pragma once

#include <gtest/gtest.h>

#include <atomic>
#include <csignal>
#include <cstring>

#include "kernel/print.hpp"
#include "kernel/rows.hpp"
#include "kernel/slice/rounds.hpp"
#include "util/interrupt.hpp"
#include "util/lists.hpp"
#include "workflow/hunt/bench.hpp"

namespace curepro {

/// The place of a negation that a minimum or maximum reads; -1 if there is none.
inline int negation_before_minimum(const Kernel& one) {
  for (int place = 0; const kernel::Statement& made : one.statements) {
    const auto reads_it = [&](const kernel::Statement& reader) {
      return reader.action == kernel::Action::assign && reader.op->stem == "min-max" &&
             has(reader.operands, kernel::Operand{made.target});
    };
    if (made.action == kernel::Action::assign && made.op->stem == "neg" &&
        !made.operands[0].is_constant() && any_of(one.statements, reads_it))
      return place;
    ++place;
  }
  return -1;
}

/// A compiler and a GPU in one, with a fault planted: it loses such a negation.
class StandInBench : public Bench {
 public:
  enum class Fault {
    optimizer,
    every_level,
    front_end,
    only_in_company,
    crash,
    broken,
    never_returns,
    interrupt
  };

  BuiltKernels build(const HuntTarget& target, const Kernels& kernels,
                     const BuildSettings& settings) override {
    if (fault == Fault::interrupt && has_tried_debug && kernels.size() > 50)
      throw Interrupted{SIGINT};
    if (settings.remedy.flag == "-G") has_tried_debug = true;
    const bool is_optimized = settings.remedy.flag != "-Xptxas=-O0" || fault == Fault::every_level;
    const bool is_reached =
        fault == Fault::front_end ? kernels.at(0).language == kernel::Language::cpp : is_optimized;
    const bool is_faulty = is_reached && target.toolkit().name != fixed_in &&
                           (fault != Fault::only_in_company || kernels.size() > 1);
    BuiltKernels built{{{is_faulty ? "faulty" : "sound"}}};
    for (size_t i = 0; i < kernels.size(); ++i) {
      EXPECT_EQ(kernel::broken_rule(kernels[i]), "");
      const bool crashes =
          fault == Fault::crash && is_faulty && negation_before_minimum(kernels[i]) >= 0;
      if (!crashes && fault != Fault::broken) {
        built.modules[0].entries[i] = kernel::entry_name(i);
        continue;
      }
      built.failures[i].signal = SIGSEGV;
      built.failures[i].tool = Tool::ptxas;
    }
    return built;
  }

  std::vector<Returned> run(const HuntTarget& /*target*/, const Module& module,
                            const Kernels& kernels) override {
    ++runs;
    if (fault == Fault::never_returns) throw GpuStopped("a kernel did not return");
    std::vector<Returned> returned;
    for (const auto& [place, entry] : module.entries) {
      Kernel built = kernels[place];
      if (const int lost = negation_before_minimum(built); lost >= 0 && module.cubin == "faulty")
        built.statements[lost].op = &kernel::copy_of(built.statements[lost].op->result);
      returned.push_back({rows_after(built, kernel::RoundTruth(built).want)});
    }
    return returned;
  }

  std::vector<kernel::Results> run_on_host(const HuntTarget& /*target*/,
                                           const Kernels& kernels) override {
    if (host_traps) throw Error("the kernel's host build dies of SIGILL");
    return {kernel::evaluate(kernels.at(0)).value_or(kernel::Results{})};
  }

  Fault fault = Fault::optimizer;
  std::string fixed_in;
  bool host_traps = false;
  std::atomic<bool> has_tried_debug = false;  ///< which comes late in the study of a finding
  std::atomic<int> runs = 0;

 private:
  static std::string rows_after(const Kernel& one, const kernel::Results& results) {
    const kernel::RowLayout layout(one);
    std::string rows = kernel::rows_of(one);
    for (size_t i = 0; i < results.size(); ++i) {
      for (int thread = 0; thread < one.threads; ++thread)
        std::memcpy(&rows[thread * layout.size + layout.outputs[i]], &results[i][thread],
                    size_of(one.outputs[i]));
    }
    return rows;
  }
};

}  // namespace curepro
