#include "results/torn_line.hpp"

#include "fuzz/fuzz.hpp"

/// Wherever a record is torn, and whatever its text, the whole one after it is found.
void curepro::fuzz_one(const std::string& input) {
  const std::string record = to_text({{"format", 1}, {"a", {{"output", input}}}, {"z", input}});
  const size_t cut = 1 + std::hash<std::string>()(input) % (record.size() - 1);
  const Salvage salvage = salvage_records(record.substr(0, cut) + record);
  require_that(salvage.whole.size() == 1 && to_text(salvage.whole[0]) == record);
  require_that(salvage.lost_any && !salvage.ends_torn);
  for (const Json& row : salvage_records(input).whole) require_that(row.contains("format"));
}
