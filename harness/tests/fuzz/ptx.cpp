#include "fuzz/fuzz.hpp"
#include "kernel/print.hpp"
#include "kernel/ptx_loops.hpp"
#include "kernel/slice/rounds.hpp"

namespace curepro {

void fuzz_one(const std::string& input) {
  const auto functions = unless_refused([&] { return kernel::ptx_functions(input); });
  if (!functions) return;
  unless_refused([&] { return kernel::entries_that_may_loop(input); });
  for (const kernel::PtxFunction& function : *functions) {
    const size_t checked = kernel::cut_slices(function, [](const kernel::Slice& slice) {
      kernel::Kernel round = kernel::round_of(slice, 0);
      round.threads = 2;
      require_that(kernel::RoundTruth(round).want.size() == 1);
      require_that(
          kernel::entries_that_may_loop(kernel::ptx_file({round}, "8.0", "sm_90")).empty());
      return true;
    });
    require_that(checked <= function.instructions.size());
  }
}

}  // namespace curepro
