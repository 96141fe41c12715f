#include "kernel/operation.hpp"

#include <map>

#include "kernel/table.hpp"
#include "util/lists.hpp"

namespace curepro::kernel {

bool Operation::fits_asm() const {
  const auto has_constraint = [](const Slot& slot) {
    return is_plain(slot.type) && width_of(slot.type) > 8;
  };
  return !ptx.empty() && !crosses_lanes() && has_constraint(result) &&
         all_of(slots, has_constraint);
}

size_t Operation::rank() const { return this - operations().data(); }

const std::vector<Operation>& operations() {
  static const std::vector<Operation> all = [] {
    OperationTable table;
    add_integer_operations(table);
    add_wide_operations(table);
    add_bit_operations(table);
    add_simd_operations(table);
    add_real_operations(table);
    add_warp_operations(table);
    add_sliced_operations(table);
    return std::move(table).rows();
  }();
  return all;
}

const Operation* find_operation(std::string_view name) {
  static const auto by_name = [] {
    std::map<std::string_view, const Operation*> index;
    for (const Operation& op : operations()) index.emplace(op.name, &op);
    return index;
  }();
  const auto found = by_name.find(name);
  return found == by_name.end() ? nullptr : found->second;
}

const Operation& operation_named(std::string_view name) {
  const Operation* op = find_operation(name);
  if (op == nullptr) throw Error("there is no operation {}", name);
  return *op;
}

const Operation& copy_of(Type type) { return operation_named("mov." + bits_name(type)); }

bool same_storage(const Operation& one, const Operation& other) {
  const auto storage = [](const Slot& slot) { return storage_of(slot.type); };
  return storage(one.result) == storage(other.result) &&
         std::ranges::equal(one.slots, other.slots, {}, storage, storage);
}

std::vector<const Operation*> variants_of(const Operation& op, size_t most) {
  std::multimap<size_t, const Operation*> by_distance;
  for (const Operation& other : operations()) {
    if (&other == &op || other.stem != op.stem || !other.is_drawn || !same_storage(op, other))
      continue;
    const auto start = std::ranges::mismatch(op.name, other.name).in1 - op.name.begin();
    const auto end =
        std::mismatch(op.name.rbegin(), op.name.rend(), other.name.rbegin(), other.name.rend())
            .first -
        op.name.rbegin();
    const size_t length = std::max(op.name.size(), other.name.size());
    by_distance.emplace(length - std::min<size_t>(start + end, length), &other);
  }
  std::vector<const Operation*> variants;
  for (const auto& [distance, other] : by_distance) {
    if (variants.size() < most) variants.push_back(other);
  }
  return variants;
}

}  // namespace curepro::kernel
