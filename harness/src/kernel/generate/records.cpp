// Random structs, made of what compilers lay out differently.
#include <set>

#include "kernel/generate/compose.hpp"

namespace curepro::kernel {
namespace {

/// How likely each thing is, in percent. Most are absent from any one kernel.
struct RecordOdds {
  explicit RecordOdds(Random& random)
      : bit_field(sometimes(random, 40)),
        alignment(sometimes(random, 15)),
        overlap(sometimes(random, 55)),
        base(sometimes(random, 60)),
        packing(sometimes(random, 30)),
        constructor(sometimes(random, 50)),
        empty(sometimes(random, 40)),
        is_union(sometimes(random, 15)) {}
  static int sometimes(Random& random, int chance) { return random.percent(45) ? chance : 0; }

  int bit_field;
  int alignment;
  int overlap;
  int base;
  int packing;
  int constructor;
  int empty;
  int is_union;
};

Member random_member(Random& random, const RecordOdds& odds, int earlier) {
  Member member{random.pick(std::array{u8, s8, u8, u16, s16, u32, s32, u64, s64})};
  if (earlier > 0 && random.percent(40)) {
    member.record = random.below(earlier);
    member.may_overlap = random.percent(odds.overlap);
  } else if (random.percent(odds.bit_field)) {
    member.bits = random.percent(12) ? 0 : random.between(1, width_of(member.type));
    return member;
  }
  if (!member.may_overlap && random.percent(12)) member.count = random.between(1, 3);
  if (random.percent(odds.alignment)) member.alignment = 2 << random.below(4);
  return member;
}

}  // namespace

Records random_records(Random& random) {
  const RecordOdds odds(random);
  Records records;
  std::vector<std::set<int>> ancestors;
  for (int count = random.between(2, 5), index = 0; index < count; ++index) {
    Record record;
    std::set<int> inherited{index};
    record.is_union = random.percent(odds.is_union);
    // No base twice, which would make its members ambiguous.
    for (int tries = 0; tries < 2 && index > 0 && !record.is_union && random.percent(odds.base);
         ++tries) {
      const int base = random.below(index);
      if (records[base].is_union ||
          any_of(ancestors[base], [&](int other) { return inherited.contains(other); }))
        continue;
      record.bases.push_back(base);
      inherited.insert(ancestors[base].begin(), ancestors[base].end());
    }
    const bool is_empty = index + 1 < count && random.percent(odds.empty);
    for (int members = is_empty ? 0 : random.between(1, 4); members > 0; --members)
      record.members.push_back(random_member(random, odds, record.is_union ? 0 : index));
    if (random.percent(odds.alignment)) record.alignment = 2 << random.below(5);
    // A packed base, array or struct would be reached through a pointer that is not aligned.
    const bool has_only_scalars =
        record.bases.empty() && all_of(record.members, [](const Member& member) {
          return member.record < 0 && member.count == 0;
        });
    if (has_only_scalars && random.percent(odds.packing)) record.packing = 1 << random.below(3);
    record.has_constructor = random.percent(odds.constructor);
    records.push_back(record);
    ancestors.push_back(inherited);
  }
  while (most_bytes_of(records, static_cast<int>(records.size()) - 1) > object_size)
    records.pop_back();
  return records;
}

}  // namespace curepro::kernel
