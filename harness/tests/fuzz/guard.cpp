#include "fuzz/fuzz.hpp"
#include "source/macros.hpp"
#include "source/tokens.hpp"
#include "workflow/guards/guard_status.hpp"

namespace curepro {
namespace {

/// Knowing more never gives a value outside what was thought possible.
void check_spans(const Expression& test) {
  const Span of_build = test.value(nvcc_facts({Version{12, 4, 131}, Version{2, 3, 2}}));
  const Span of_series = test.value(nvcc_facts({Version{12, 4}, Version{2, 3}}));
  require_that(of_build.low <= of_build.high);
  require_that(of_series.low <= of_build.low && of_build.high <= of_series.high);
}

/// No supported release contradicts a dead guard, and `holds_for` is a range.
void check_status(const Expression& condition) {
  static const Moments supported = moments_in(Range(">=12.0"));
  Guard guard;
  judge_guard(condition, {}, supported, Notation::plain, guard);
  for (size_t i = 0; i < supported.size(); ++i) {
    if (!supported[i]) continue;
    const Truth truth = condition.truth(timeline()[i].facts);
    require_that(guard.status != GuardStatus::never || truth == Truth::no);
    require_that(guard.status != GuardStatus::always || truth == Truth::yes);
  }
  if (guard.holds_for.value_or("none") != "none")
    require_that(Range(guard.holds_for.value_or("")).str() == guard.holds_for);
}

}  // namespace

void fuzz_one(const std::string& input) {
  Macros macros;
  for (const SourceLine& line : source_lines(input)) {
    if (line.directive == "define") {
      const auto [name, macro] = parse_define(line.text);
      macros.define(name, macro);
    }
    if (line.directive != "if") continue;
    const auto condition = unless_refused([&] { return macros.condition(line.text); });
    if (!condition) continue;
    check_spans(condition->expression);
    if (condition->expression.uses_version()) check_status(condition->expression);
  }
}

}  // namespace curepro
