#include "model/range.hpp"

#include "fuzz/fuzz.hpp"

void curepro::fuzz_one(const std::string& input) {
  const auto parsed = unless_refused([&] { return Range(input); });
  if (!parsed) return;
  const Range& range = *parsed;
  for (const Version& version : range.landmarks()) {
    require_that(parse_version(version.str()) == version);
    require_that(Range(range.str()).contains({version}) == range.contains({version}));
  }
}
