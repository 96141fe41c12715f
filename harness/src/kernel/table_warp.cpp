// What a thread knows of its place, and what the lanes of a warp do together.
#include "kernel/table.hpp"

namespace curepro::kernel {
namespace {

int lane_of(const Call& call) { return call.thread % warp_size; }

void add_special_registers(OperationTable& table) {
  table.stem(Feature::thread_index, "thread", 0);
  const auto read = [&](const std::string& name, const char* cpp, Meaning meaning) {
    table.add(name, u32, {}, meaning).ptx("mov.u32 $r, %" + name).plain(cpp);
  };
  read("tid.x", "threadIdx.x", [](Call& x) { return Exact{x.thread}; });
  read("ntid.x", "blockDim.x", [](Call& x) { return Exact{x.threads}; });
  read("ctaid.x", "blockIdx.x", [](Call& /*x*/) { return Exact{0}; });
  read("laneid", "", [](Call& x) { return Exact{lane_of(x)}; });
  read("lanemask_lt", "", [](Call& x) { return Exact{low_bits(lane_of(x))}; });
  read("lanemask_ge", "", [](Call& x) { return Exact{~low_bits(lane_of(x))}; });
}

void add_shuffles(OperationTable& table) {
  // The mode is four times the width of a segment, and then the kind.
  const Meaning shuffled = [](Call& x) {
    if (!x.require(x.b < warp_size)) return Exact{0};
    const int lane = lane_of(x);
    const int width = x.op.mode / 4;
    const int first = lane / width * width;
    const auto by = static_cast<int>(x.b);
    const int kind = x.op.mode % 4;
    const int from = std::array{first + by % width, lane - by, lane + by, lane ^ by}.at(kind);
    const bool is_in_reach = kind == 1 ? from >= first : from < first + width;
    return Exact{x.warp[is_in_reach ? from : lane]};
  };
  table.stem(Feature::warp, "shuffle", 4);
  for (const int width : {32, 8}) {
    for (int kind = 0; const auto& [ptx, cuda] :
                       {std::pair{"idx", ""}, {"up", "_up"}, {"down", "_down"}, {"bfly", "_xor"}}) {
      for (const Type type : {u32, u64, f32}) {
        const int bounds = (warp_size - width) << 8 | (kind == 1 ? 0 : 31);
        table
            .add(fmt::format("shfl.{}.{}.of{}", ptx, ptx_name(type), width), type,
                 {type, {u32, Use::lane}}, shuffled)
            .mode(4 * width + kind)
            .cuda(
                fmt::format("__shfl{}_sync(~0u, $0, $1{})", cuda, width == warp_size ? "" : ", 8"))
            .ptx(type == u32 ? fmt::format("shfl.sync.{}.b32 $r, $0, $1, {}, -1", ptx, bounds)
                             : "");
      }
      ++kind;
    }
  }
}

/// A bit for each lane whose operand is `value`.
Word lanes_with(const Call& call, Exact value) {
  Word lanes = 0;
  for (int lane = 0; lane < warp_size; ++lane) lanes |= Word{call.warp[lane] == value} << lane;
  return lanes;
}

void add_votes(OperationTable& table) {
  const auto vote = [&](const std::string& name, Type result, Type operand,
                        const std::string& function, Meaning meaning) {
    table.add(name, result, {{operand, Use::variable}}, meaning)
        .ptx(name + " $r, $0, -1")
        .cuda(function + "(~0u, $0)");
  };
  table.stem(Feature::warp, "vote", 3);
  vote("vote.sync.ballot.b32", u32, pred, "__ballot_sync",
       [](Call& x) { return Exact{lanes_with(x, 1)}; });
  vote("vote.sync.any.pred", pred, pred, "__any_sync",
       [](Call& x) { return Exact{lanes_with(x, 1) != 0}; });
  vote("vote.sync.all.pred", pred, pred, "__all_sync",
       [](Call& x) { return Exact{lanes_with(x, 0) == 0}; });
  vote("vote.sync.uni.pred", pred, pred, "__uni_sync",
       [](Call& x) { return Exact{lanes_with(x, 1 - x.a) == 0}; });
  for (const Type type : {u32, u64}) {
    vote("match.any.sync." + bits_name(type), u32, type, "__match_any_sync",
         [](Call& x) { return Exact{lanes_with(x, x.a)}; });
    table.since(70);
  }
}

void add_reductions(OperationTable& table) {
  // The mode is the rank of the operation that combines two lanes.
  const Meaning reduced = [](Call& x) {
    Call pair{operations().at(x.op.mode), number_of(x.warp[0], x.type())};
    for (int lane = 1; lane < warp_size; ++lane) {
      pair.b = number_of(x.warp[lane], x.type());
      pair.a = pair.op.meaning(pair);
    }
    return pair.a;
  };
  table.stem(Feature::warp, "reduce", 3);
  for (const std::string name :
       {"add.s32", "min.s32", "min.u32", "max.s32", "max.u32", "and.b32", "or.b32", "xor.b32"}) {
    const int rank = table.rank_of(name);
    const Type type = name.starts_with('m') && name.ends_with("s32") ? s32 : u32;
    table.add("redux.sync." + name, type, {{type, Use::variable}}, reduced)
        .mode(rank)
        .ptx("redux.sync." + name + " $r, $0, -1")
        .cuda(fmt::format("__reduce_{}_sync(~0u, $0)", name.substr(0, name.find('.'))))
        .since(80);
  }
}

}  // namespace

void add_warp_operations(OperationTable& table) {
  add_special_registers(table);
  add_shuffles(table);
  add_votes(table);
  add_reductions(table);
}

}  // namespace curepro::kernel
