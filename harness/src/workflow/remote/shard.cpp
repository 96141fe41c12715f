#include "workflow/remote/shard.hpp"

#include "util/hash.hpp"

namespace curepro {

Shard parse_shard(const std::string& text) {
  const auto parts = Pattern(R"(\A(\d{1,6})/(\d{1,6})\z)").groups(trim(text));
  const Shard shard = parts ? Shard{std::stoul((*parts)[1]), std::stoul((*parts)[2])} : Shard{0, 0};
  if (shard.index < 1 || shard.index > shard.count)
    throw Error(R"(--shard takes I/N with I from 1 to N, such as 2/8, and not "{}")", text);
  return shard;
}

std::string selection_hash(const CellRequests& requests) {
  Hasher hasher;
  for (const CellRequest& cell : requests)
    hasher.fields({cell.subject.name(), cell.toolkit->name, cell.host,
                   cell.overlay.arch + cell.kokkos + join(cell.overlay.flags, " ")});
  return hasher.finish().substr(0, 16);
}

}  // namespace curepro
