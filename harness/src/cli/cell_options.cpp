#include "cli/cell_options.hpp"

#include "util/lists.hpp"
#include "workflow/remote/shard.hpp"

namespace curepro {

void add_topic_options(Command& command, Topics& topics) {
  command.option("--tag", "LIST", topics.tags,
                 "Only cases with one of these tags, such as core or thrust", true);
  command.option("--impact", "LIST", topics.impacts,
                 "Only these impacts: wrong-result, crash, build-failure, slowdown, warning", true);
}

void CellOptions::add_to(Command& command) {
  command.operands("CASE|DIR", cases,
                   "Cases, CASE.SIBLING, or folders anywhere (default: the suite)");
  command.option("--only", "NAME", only,
                 "Only this row: a case without its siblings, or one sibling", false);
  add_topic_options(command, topics);
  command.option("--cells", "all|gpu|host", kind,
                 "Only the cells that need a GPU, or only those that do not");
  command.option("--shard", "I/N", shard, "Only part I of N, from 1");
}

Subjects CellOptions::subjects() const {
  Subjects chosen = select_cases(cases).subjects;
  for (const std::string& name : only) {
    if (!any_of(chosen, [&](auto& subject) { return subject.name() == name; }))
      throw Error("--only: there is no {} among these cases", name);
  }
  if (!only.empty())
    std::erase_if(chosen, [&](auto& subject) { return !has(only, subject.name()); });
  return topics.choose_among(std::move(chosen));
}

CellRequests CellOptions::of_kind(CellRequests cells) const {
  const CellKind wanted = kind.empty() ? CellKind::all : parse_name<CellKind>(kind);
  if (wanted != CellKind::all)
    std::erase_if(cells,
                  [&](auto& request) { return needs_gpu(request) != (wanted == CellKind::gpu); });
  return cells;
}

CellRequests CellOptions::portion(const CellRequests& all) const {
  return of_kind(take_shard(all, parse_shard(shard)));
}

std::optional<ShardMark> CellOptions::shard_mark(const CellRequests& all) const {
  const auto [index, count] = parse_shard(shard);
  if (count == 1) return std::nullopt;
  const CellRequests whole = of_kind(all);
  return ShardMark{index, count, portion(all).size(), selection_hash(whole), whole.size()};
}

}  // namespace curepro
