#include "judge/first_fix.hpp"

#include "judge/expectation.hpp"
#include "toolchain/releases.hpp"

namespace curepro {

std::string FirstFix::sentence() const {
  if (measured) return "the first release without it is " + release;
  const std::string predicted = "the first release without it is predicted to be " + release;
  if (first_measured.empty()) return predicted + ", which was not measured";
  return fmt::format("{}; the first measured without it is {}", predicted, first_measured);
}

std::optional<FirstFix> first_fix(const Subject& row, const Version& affected) {
  std::optional<FirstFix> fix;
  bool has_come = false;
  for (const CudaVersion& version : all_versions()) {
    if (row.variant->affects(version) != Truth::no) {
      if (fix) break;
      has_come = has_come || version.nvcc >= affected;
    } else if (has_come) {
      const bool measured = expected(row, {.version = version}).basis == Basis::measured;
      if (!fix)
        fix = FirstFix{.release = version.release(), .measured = measured, .version = version};
      if (!measured) continue;
      fix->first_measured = version.release();
      break;
    }
  }
  return fix;
}

}  // namespace curepro
