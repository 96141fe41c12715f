#pragma once

#include "cli/command.hpp"
#include "suite/topics.hpp"
#include "workflow/engine/matrix.hpp"

namespace curepro {

/// Which cells `--cells` takes.
enum class CellKind { all, gpu, host };

template <>
struct Names<CellKind> {
  static constexpr std::array all{"all", "gpu", "host"};
};

/// --tag and --impact.
void add_topic_options(Command& command, Topics& topics);

/// The options that choose rows of the matrix, and a part of its cells.
struct CellOptions {
  Strings cases;
  Strings only;
  Topics topics;
  std::string shard = "1/1";
  std::string kind;

  void add_to(Command& command);
  Subjects subjects() const;
  /// The shard is taken first, so that `--cells gpu` and `--cells host` split each shard.
  CellRequests portion(const CellRequests& all) const;
  /// The same for all shards together.
  CellRequests of_kind(CellRequests cells) const;
  /// In a shard, what lets `report` tell from its records when a part of the whole is lost.
  std::optional<ShardMark> shard_mark(const CellRequests& all) const;
};

}  // namespace curepro
