#include "fuzz/fuzz.hpp"
#include "suite/case_reader.hpp"
#include "suite/editor.hpp"

void curepro::fuzz_one(const std::string& input) {
  const auto parsed = unless_refused([&] {
    return parse_case("fuzz", input,
                      {{"kernel.cu", {""}}, {"no_math.cu", {""}}, {"repro.cu", {""}}});
  });
  if (!parsed) return;
  const CasePtr& owner = *parsed;
  CaseEditor editor(*owner);
  editor.set_measured(owner->reproducer, {{12, 1, 105}});
  for (const Symptom& symptom : owner->reproducer.symptoms)
    editor.set_range(owner->reproducer, symptom, "12.1");
  require_that(parse_case("fuzz", editor.text(), owner->files)->hash == owner->hash);
}
