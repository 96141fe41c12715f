// Instructions that real PTX often has, and that random kernels have no need of.
#include <cmath>

#include "kernel/real.hpp"
#include "kernel/table.hpp"
#include "util/lists.hpp"

namespace curepro::kernel {
namespace {

/// Flushing to zero changes nothing while all numbers are well clear of the subnormal ones. The
/// mode is the rank of the row that does not flush.
Exact unflushed(Call& call) {
  Call model{operations().at(call.op.mode), call.a, call.b};
  const Exact result = model.op.meaning(model);
  call.require(model.defined);
  const auto require_normal = [&](Exact bits, Type type) {
    const double size = type == f32 ? std::abs(real_of(static_cast<Word>(bits), f32)) : 0;
    call.require(size == 0 || !(size <= least_normal(f32)));
  };
  require_normal(result, call.op.result);
  require_normal(call.a, call.type());
  if (call.op.slots.size() > 1) require_normal(call.b, call.type());
  return result;
}

void add_flushing_forms(OperationTable& table) {
  constexpr std::array stems{"neg", "abs", "min", "max", "setp", "cvt", "div", "rcp", "sqrt"};
  for (const Operation& model : table.rows_so_far()) {
    const std::string& name = model.name;
    if (model.feature != Feature::floats || !name.ends_with(".f32") ||
        !has(stems, name.substr(0, name.find('.'))))
      continue;
    size_t types = name.rfind('.');
    if (name.starts_with("cvt")) types = name.rfind('.', types - 1);
    table.stem(model.feature, model.stem, 0);
    table.add(std::string(name).insert(types, ".ftz"), model.result, model.slots, unflushed)
        .mode(table.rank_of(name))
        .only_in_slices();
  }
}

/// The manual leaves the rounding open, but cicc writes these for C++'s operators, which truncate.
void add_signed_divisions(OperationTable& table) {
  for (const Operation& model : table.rows_so_far()) {
    if (model.stem == "divide" && is_signed(model.result) && model.result != s8)
      table.respell(model, model.name + ".truncating").opcode(model.name).only_in_slices();
  }
}

/// The sign does not change what these mean, but it does change what ptxas makes of them.
void add_other_signs(OperationTable& table) {
  const std::vector<Operation> rows = table.rows_so_far();
  for (const auto& [usual, others] : {std::pair{"add.s", "u"},
                                      {"sub.s", "u"},
                                      {"mul.lo.s", "u"},
                                      {"mad.lo.s", "u"},
                                      {"setp.eq.u", "b"},
                                      {"setp.ne.u", "b"},
                                      {"shr.u", "b"},
                                      {"selp.b", "us"}}) {
    for (const std::string width : {"16", "32", "64"}) {
      std::string start = usual;
      const Operation& model = rows.at(table.rank_of(start + width));
      for (const char sign : std::string_view(others)) {
        start.back() = sign;
        table.respell(model, start + width).only_in_slices();
      }
    }
  }
}

void add_order_tests(OperationTable& table) {
  table.stem(Feature::floats, "float.compare", 0);
  for (const Type type : {f32, f64}) {
    for (int is_nan = 0; const std::string name : {"setp.num.", "setp.nan."}) {
      table
          .add(name + ptx_name(type), pred, {type, type},
               [](Call& x) {
                 return Exact{std::isunordered(real_of(static_cast<Word>(x.a), x.type()),
                                               real_of(static_cast<Word>(x.b), x.type())) ==
                              (x.op.mode != 0)};
               })
          .mode(is_nan++)
          .only_in_slices();
    }
  }
}

void add_bits_of_pairs(OperationTable& table) {
  // The mode is the rank of the same move of one half.
  const Meaning both_halves = [](Call& x) {
    for (const int place : {0, 16}) {
      Call half{operations().at(x.op.mode), x.a >> place & 0xffff};
      half.op.meaning(half);
      x.require(half.defined);
    }
    return x.a;
  };
  table.stem(Feature::halves, "half.bits", 0);
  for (const auto& [pair, half] : {std::pair{f16x2, f16}, {bf16x2, bf16}}) {
    table.add("bits." + ptx_name(pair), u32, {pair}, both_halves)
        .opcode("mov.b32")
        .mode(table.rank_of("bits." + ptx_name(half)))
        .only_in_slices();
    table.add(ptx_name(pair) + ".bits", pair, {u32}, both_halves)
        .opcode("mov.b32")
        .mode(table.rank_of(ptx_name(half) + ".bits"))
        .only_in_slices();
  }
}

}  // namespace

void add_sliced_operations(OperationTable& table) {
  add_flushing_forms(table);
  add_signed_divisions(table);
  add_other_signs(table);
  add_order_tests(table);
  add_bits_of_pairs(table);
}

}  // namespace curepro::kernel
