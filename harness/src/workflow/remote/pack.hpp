#pragma once

#include "results/output_file.hpp"
#include "workflow/engine/matrix.hpp"

namespace curepro {

/// Builds the cells for a GPU of `arch` and writes them to one file that runs by itself.
/// Returns the records of those cells that no GPU could change any more.
Records write_pack(Context& context, CellRequests requests, const std::string& arch,
                   const OutputFile& file, const std::optional<ShardMark>& shard = {});

/// A pack that has been opened on the machine that is to run it.
class Pack {
 public:
  /// Throws Error if it is damaged.
  explicit Pack(const fs::path& file);

  /// Its cells, without a GPU yet.
  const CellRequests& requests() const { return requests_; }
  /// The part of a selection that it holds, if it was made with --shard.
  const std::optional<ShardMark>& shard() const { return shard_; }
  /// Repeats each for the models of GPU that run its code. Throws Error if there are GPUs, and
  /// none of them does.
  CellRequests on_gpus(const CellRequests& chosen, Context& context) const;
  BuiltCell unpack(const CellRequest& request) const;

 private:
  struct Contents;
  std::shared_ptr<Contents> contents_;
  CellRequests requests_;
  std::optional<ShardMark> shard_;
};

}  // namespace curepro
