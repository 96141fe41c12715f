// Which values get a slice, and how much goes into each.
#include "kernel/slice/slice.hpp"

#include <deque>

#include "kernel/slice/cone.hpp"
#include "util/lists.hpp"

namespace curepro::kernel {
namespace {

/// The bugs that are known need up to four operations in a row. So every value is in some slice
/// with that much of what leads to it, wherever longer ones are cut.
constexpr int pattern_depth = 3;
constexpr size_t most_guards = 2;

struct ConeLimits {
  int operations;
  int depth;   ///< within which all is taken
  int shared;  ///< further values that others use too, and that would be built again for each
  bool guards;
  bool stops_at_free_values = false;
};
/// The later ones are for where no input gets through the guards, or gives a defined result.
constexpr std::array<ConeLimits, 3> cone_limits{
    {{48, pattern_depth, 6, true}, {48, pattern_depth, 6, false}, {4, 1, 0, false}}};

constexpr ConeLimits window_limits{12, pattern_depth, 0, true, true};

bool is_fixed(const Value& value) {
  return value.kind == Value::Kind::operation &&
         (value.op->slots.empty() || (value.op->stem == "copy" && value.operands[0].is_constant()));
}

/// Whether a wrong operand can go unseen for nearly all inputs.
bool may_hide_operands(const Value& value) {
  return value.kind == Value::Kind::choice || value.op->name.starts_with("selp") ||
         (value.op->result == pred && value.op->stem != "condition");
}

/// Whether it treats a few values specially, such as the least int, which a long computation
/// before it would hardly ever give.
bool has_special_values(const Value& value) {
  if (value.kind != Value::Kind::operation) return value.kind == Value::Kind::choice;
  constexpr std::array plain{"add",        "mul",       "mul.wide",       "logic",     "not",
                             "shl",        "shr",       "convert",        "pack",      "copy",
                             "thread",     "select",    "condition",      "float.add", "float.mul",
                             "float.bits", "half.bits", "half.arithmetic"};
  return !has(plain, value.op->stem);
}

class Slicer {
 public:
  Slicer(const ValueGraph& graph, const OnSlice& take)
      : graph_(graph),
        take_(take),
        users_(graph.values.size()),
        is_covered_(graph.values.size()),
        is_sliced_(graph.values.size()),
        can_be_anything_(graph.values.size()),
        is_checked_(graph.results.size()) {}

  size_t cut_all() && {
    for (int index = 0; index < std::ssize(graph_.values); ++index)
      can_be_anything_[index] = takes_every_value(at(index));
    for (int index = static_cast<int>(graph_.values.size()); index-- > 0;) {
      if (at(index).is_sink) ++users_[index];
      if (users_[index] > 0) for_operands(index, [&](int operand) { ++users_[operand]; });
    }
    for (int index = static_cast<int>(graph_.values.size()); index-- > 0;) {
      const bool is_due = at(index).is_sink || (users_[index] > 0 && !is_covered_[index]);
      if (users_[index] > 0 && has_special_values(at(index))) cut_window(index);
      if (!is_due || is_leaf(index)) continue;
      for (const ConeLimits& limits : cone_limits) {
        if (cut(cone_at(index, limits))) break;
      }
    }
    for (size_t i = 0; i < graph_.results.size(); ++i) {
      if (graph_.results[i] >= 0 && is_sliced_[graph_.results[i]]) is_checked_[i] = true;
    }
    return std::ranges::count(is_checked_, true);
  }

 private:
  const Value& at(int index) const { return graph_.values[index]; }
  bool is_leaf(int index) const {
    return at(index).kind == Value::Kind::input || is_fixed(at(index));
  }
  bool is_constant(Operand operand) const {
    return operand.is_constant() ||
           (is_fixed(at(operand.variable)) && !at(operand.variable).op->slots.empty());
  }

  template <class Visit>
  void for_operands(int index, const Visit& visit) const {
    for (size_t i = 0; i < at(index).operand_count(); ++i) {
      if (!at(index).operands[i].is_constant()) visit(at(index).operands[i].variable);
    }
  }

  /// Whether the operation bounds its result, whatever its operand is.
  bool tells_range(const Value& value) const {
    if (value.kind != Value::Kind::operation) return false;
    const Operation& op = *value.op;
    if (op.stem == "convert") return width_of(op.slots[0].type) <= width_of(op.result);
    const bool bounds = has(std::array{"logic", "shr", "shl", "min-max", "bfe", "divide"}, op.stem);
    return op.stem == "count" || (bounds && is_constant(value.operands[1]));
  }

  Cone cone_at(int root, ConeLimits limits) const {
    struct Waiting {
      int index;
      int depth;
      bool is_private;  ///< nothing but the root needs it
      bool is_last;     ///< it is an operand of what was taken only for its range
    };
    Cone cone{root};
    for (std::deque<Waiting> queue{{root, 0, true, false}}; !queue.empty(); queue.pop_front()) {
      const Waiting next = queue.front();
      const Value& value = at(next.index);
      if (is_fixed(value)) cone.members.insert(next.index);
      if (is_leaf(next.index) || next.is_last || cone.members.contains(next.index)) continue;
      const bool mixes =
          value.operand_count() > 1 && (next.depth > 2 || !is_constant(value.operands[1]));
      if (limits.stops_at_free_values && next.depth > 1 && mixes && can_be_anything_[next.index])
        continue;
      const bool fits = limits.operations > 0 &&
                        (next.depth <= limits.depth || next.is_private || limits.shared-- > 0);
      if (!fits && !tells_range(value)) continue;
      --limits.operations;
      cone.members.insert(next.index);
      for_operands(next.index, [&](int operand) {
        queue.push_back({operand, next.depth + (value.instruction < 0 ? 0 : 1),
                         next.is_private && users_[operand] == 1, !fits});
      });
    }
    if (limits.guards) add_guards(cone);
    return cone;
  }

  /// Whether it compares one of the cone's values with a constant, in a way that inputs can meet.
  bool bounds_a_value(const Value& test, const std::set<int>& used) const {
    if (test.kind != Value::Kind::operation || test.op->stem != "compare") return false;
    const Operand first = test.operands[0];
    const Operand second = test.operands[1];
    if (is_constant(first) == is_constant(second)) return false;
    return used.contains((is_constant(first) ? second : first).variable);
  }

  void add_guards(Cone& cone) const {
    std::set<int> used;
    for (const int member : cone.members)
      for_operands(member, [&](int operand) { used.insert(operand); });
    constexpr int most_blocks_up = 16;
    for (int block = at(cone.root).block, steps = 0;
         block > 0 && steps < most_blocks_up && cone.guards.size() < most_guards; ++steps) {
      const FlowBlock& flow = graph_.blocks[block];
      const int here = std::exchange(block, flow.dominator);
      if (flow.sources.size() != 1 || graph_.blocks[block].taken < 0) continue;
      Fork guard = graph_.forks[block];
      if (!bounds_a_value(at(guard.condition), used)) continue;
      guard.is_taken_if = guard.is_taken_if == (graph_.blocks[block].taken == here);
      cone.guards.insert(cone.guards.begin(), guard);
      cone.members.insert(guard.condition);
      for_operands(guard.condition, [&](int operand) {
        if (is_fixed(at(operand))) cone.members.insert(operand);
      });
    }
  }

  /// Those that the root shows, with enough of what leads to them, need no slice of their own.
  void note_covered(const Cone& cone) {
    std::map<int, int> depths;
    for (const int member : cone.members) {
      int depth = pattern_depth;
      for_operands(member, [&](int operand) {
        if (!is_leaf(operand))
          depth = std::min(depth, depths.contains(operand) ? depths[operand] + 1 : 0);
      });
      depths[member] = depth;
    }
    std::set<int> shown{cone.root};
    for (auto member = cone.members.rbegin(); member != cone.members.rend(); ++member) {
      is_sliced_[*member] = true;
      if (at(*member).instruction >= 0) is_checked_[at(*member).instruction] = true;
      if (!shown.contains(*member)) continue;
      if (depths[*member] == pattern_depth) is_covered_[*member] = true;
      if (!may_hide_operands(at(*member)))
        for_operands(*member, [&](int operand) { shown.insert(operand); });
    }
  }

  bool takes_every_value(const Value& value) const {
    if (value.kind == Value::Kind::input)
      return value.range < 0 || graph_.ranges[value.range].most == ~Word{0};
    if (value.kind != Value::Kind::operation || value.op->slots.empty()) return false;
    const auto is_free = [&](size_t i) {
      return !value.operands[i].is_constant() && can_be_anything_[value.operands[i].variable];
    };
    const auto keeps_all = [&](size_t i) {
      return !is_constant(value.operands[i]) || value.operands[i].constant % 2 == 1;
    };
    const std::string& stem = value.op->stem;
    if (stem == "convert")
      return is_free(0) && width_of(value.op->slots[0].type) > width_of(value.type);
    if (stem == "neg" || stem == "not") return is_free(0);
    if (stem == "add" || value.op->name.starts_with("xor.b")) return is_free(0) || is_free(1);
    return stem == "mul" &&
           ((is_free(0) && keeps_all(1)) || (is_free(1) && keeps_all(0)) || is_free(2));
  }

  /// A short slice whose inputs are all loads, and stand for computed values that can be anything.
  /// So each has every edge value, and none that the function rules out.
  void cut_window(int root) {
    Cone cone = cone_at(root, window_limits);
    cone.loads_parameters = true;
    bool is_new = false;
    for (const int member : cone.members) {
      for_operands(member, [&](int operand) {
        const bool is_cut =
            !cone.members.contains(operand) && (!is_leaf(operand) || at(operand).is_uniform);
        is_new = is_new || (is_cut && can_be_anything_[operand]);
      });
    }
    const std::optional<Slice> slice = is_new ? slice_of(graph_, cone) : std::nullopt;
    if (slice && !slice->instructions.empty() && broken_rule(slice->kernel).empty()) take_(*slice);
  }

  bool cut(const Cone& cone) {
    if (all_of(cone.members, [&](int member) { return at(member).instruction < 0; })) return true;
    const std::optional<Slice> slice = slice_of(graph_, cone);
    if (!slice || !broken_rule(slice->kernel).empty() || !take_(*slice)) return false;
    note_covered(cone);
    return true;
  }

  const ValueGraph& graph_;
  const OnSlice& take_;
  std::vector<int> users_;  ///< that reach a sink, which counts as one
  std::vector<bool> is_covered_;
  std::vector<bool> is_sliced_;
  std::vector<bool> can_be_anything_;
  std::vector<bool> is_checked_;  ///< by instruction
};

}  // namespace

size_t cut_slices(const PtxFunction& function, const OnSlice& take) {
  const ValueGraph graph = value_graph_of(function);
  return Slicer(graph, take).cut_all();
}

}  // namespace curepro::kernel
