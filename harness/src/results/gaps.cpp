#include "results/gaps.hpp"

#include <fmt/format.h>

#include <set>

namespace curepro {

Strings shard_gaps(const Records& records) {
  struct Sharding {
    size_t cells = 0;
    std::map<size_t, std::set<std::string>> seen;  ///< by shard
  };
  std::map<std::pair<std::string, size_t>, Sharding> runs;
  for (const Record& record : records) {
    if (!record.shard) continue;
    Sharding& run = runs[{record.shard->selection, record.shard->count}];
    // Packs of one selection differ in this where they were given other records to leave out.
    run.cells = std::max(run.cells, record.shard->selection_cells);
    // One that ran again with another compiler must not make up for one that is lost.
    if (auto& seen = run.seen[record.shard->index]; seen.size() < record.shard->cells)
      seen.insert(record.name() + key_of(record, {Aspect::toolchain, Aspect::host, Aspect::kokkos,
                                                  Aspect::arch_choice}));
  }
  Strings gaps;
  for (const auto& [selection, run] : runs) {
    size_t here = 0;
    for (const auto& [index, seen] : run.seen) here += seen.size();
    if (here >= run.cells) continue;
    gaps.push_back(
        fmt::format("only {} of the {} cells of a sharded run are here: a shard is missing, or had "
                    "other cases or toolkits",
                    here, run.cells));
  }
  return gaps;
}

}  // namespace curepro
