#include "kernel/edits.hpp"

#include <bit>
#include <map>

#include "kernel/evaluate.hpp"
#include "kernel/real.hpp"
#include "util/lists.hpp"

namespace curepro::kernel {
namespace {

/// The place of edits that are about no one statement.
constexpr size_t whole_kernel = SIZE_MAX;

bool is_set_once(const Kernel& kernel, int variable) {
  return std::ranges::count_if(kernel.statements, [&](const Statement& statement) {
           return statement.sets_variable() && statement.target == variable;
         }) <= 1;
}

void make_assignment(Statement& statement, const Operation& op, Operand first,
                     Operand second = {}) {
  statement = {
      .action = Action::assign, .target = statement.target, .op = &op, .operands = {first, second}};
}

/// Has the statement at `place` give `value`, and where it can, has its readers take that directly.
void replace_value(Kernel& kernel, size_t place, Operand value) {
  const int target = kernel.statements[place].target;
  make_assignment(kernel.statements[place], copy_of(kernel.variables[target]), value);
  if (!is_set_once(kernel, target) ||
      (!value.is_constant() && !is_set_once(kernel, value.variable)))
    return;
  for (Statement& reader : kernel.statements) {
    for (size_t i = 0; i < reader.operand_count(); ++i) {
      const bool fits = !value.is_constant() || reader.action != Action::assign ||
                        reader.op->slots[i].takes_constant();
      if (reader.operands[i].variable == target && fits) reader.operands[i] = value;
    }
  }
}

Operand loaded(Kernel& kernel, Type type, const Lanes& values) {
  return {kernel.add_input(type, Source::load, values)};
}

/// The `else` of the `if` at `place`, or else its end, and its end.
std::pair<size_t, size_t> parts_of_if(const Kernel& kernel, size_t place) {
  size_t middle = 0;
  for (int depth = 0;; ++place) {
    const Action action = kernel.statements[place].action;
    if (action == Action::open_if) ++depth;
    if (action == Action::open_else && depth == 1) middle = place;
    if (action == Action::close_if && --depth == 0) return {middle == 0 ? place : middle, place};
  }
}

void erase_range(Kernel& kernel, size_t first, size_t last) {
  for (size_t i = first; i <= last; ++i) kernel.statements[i] = {};
}

/// An edit of the statement at `place`, unless an earlier one has removed that.
Edit edit_at(size_t place, std::function<void(Kernel&, Statement&)> change) {
  return {place, [place, change = std::move(change)](Kernel& kernel) {
            if (kernel.statements[place].action != Action::none)
              change(kernel, kernel.statements[place]);
          }};
}

/// Calls `visit` after each statement that sets a variable, with the values that it then has. In a
/// thread that does not get there, they are those of one that does.
void for_each_value(const Kernel& kernel,
                    const std::function<void(size_t, const Statement&, const Lanes&)>& visit) {
  Evaluator evaluator(kernel);
  for (size_t place = 0; place < kernel.statements.size(); ++place) {
    const Statement& statement = kernel.statements[place];
    evaluator.step(statement);
    if (!statement.sets_variable()) continue;
    Lanes values = evaluator.values(statement.target);
    int model = 0;
    while (model + 1 < most_threads && !evaluator.active()[model]) ++model;
    for (int thread = 0; thread < most_threads; ++thread) {
      if (!evaluator.active()[thread]) values[thread] = values[model];
    }
    visit(place, statement, values);
  }
}

Edits simplify_records(const Kernel& kernel, int /*thread*/) {
  Edits edits;
  for (const Records& records : simpler_records(kernel.records))
    edits.push_back({whole_kernel, [records](Kernel& changed) { changed = kernel_of(records); }});
  return edits;
}

void drop_stores(Kernel& kernel, const std::function<bool(int)>& is_dropped) {
  for (Statement& statement : kernel.statements) {
    if (statement.action == Action::store && is_dropped(statement.target)) statement = {};
  }
}

Edits drop_outputs(const Kernel& kernel, int /*thread*/) {
  Edits edits;
  for (int output = 0; output < std::ssize(kernel.outputs) && kernel.records.empty(); ++output) {
    edits.push_back({whole_kernel, [=](Kernel& changed) {
                       drop_stores(changed, [&](int other) { return other != output; });
                     }});
    edits.push_back({whole_kernel - 1 - output, [=](Kernel& changed) {
                       drop_stores(changed, [&](int other) { return other == output; });
                     }});
  }
  return edits;
}

/// Stores an earlier value in place of all that is stored now.
Edits stop_earlier(const Kernel& kernel, int /*thread*/) {
  Edits edits;
  for (int variable = 0; variable < std::ssize(kernel.variables); ++variable) {
    edits.push_back(
        {whole_kernel, [=](Kernel& changed) {
           drop_stores(changed, [](int) { return true; });
           Operand value{variable};
           if (changed.variables[variable] == pred) {
             value = {changed.add_variable(u32)};
             changed.statements.push_back({Action::assign,
                                           value.variable,
                                           &operation_named("cvt.u32.pred"),
                                           {Operand{variable}}});
           }
           changed.outputs.push_back(changed.variables[value.variable]);
           changed.statements.push_back(
               {Action::store, static_cast<int>(changed.outputs.size()) - 1, nullptr, {value}});
         }});
  }
  return edits;
}

void add_branch_edits(const Kernel& kernel, size_t place, Edits& edits) {
  const auto [middle, end] = parts_of_if(kernel, place);
  edits.push_back(edit_at(place, [=, middle = middle, end = end](Kernel& changed, Statement&) {
    erase_range(changed, place, middle);
    erase_range(changed, end, end);
  }));
  edits.push_back(edit_at(place, [=, middle = middle, end = end](Kernel& changed, Statement&) {
    erase_range(changed, place, place);
    erase_range(changed, middle, end);
  }));
}

/// Has a statement's values loaded, and not computed.
void add_load_edit(const Kernel& kernel, size_t place, const Lanes& values, Edits& edits) {
  const Type type = kernel.variables[kernel.statements[place].target];
  if (type == pred) {
    edits.push_back(edit_at(place, [=](Kernel& changed, Statement& test) {
      make_assignment(test, operation_named("setp.ne.u32"), loaded(changed, u32, values),
                      Operand::fixed(0));
    }));
  } else if (is_plain(type)) {
    edits.push_back(edit_at(place, [=](Kernel& changed, Statement&) {
      replace_value(changed, place, loaded(changed, type, values));
    }));
  }
}

Edits cut_off_ends(const Kernel& kernel, int thread) {
  Edits edits = stop_earlier(kernel, thread);
  for (size_t place = 0; place < kernel.statements.size(); ++place) {
    if (kernel.statements[place].action == Action::open_if) add_branch_edits(kernel, place, edits);
  }
  for_each_value(kernel, [&](size_t place, const Statement& /*statement*/, const Lanes& values) {
    add_load_edit(kernel, place, values, edits);
  });
  return edits;
}

Edits cut_statements(const Kernel& kernel, int thread) {
  Edits edits = stop_earlier(kernel, thread);
  for (size_t place = 0; place < kernel.statements.size(); ++place) {
    const Statement& statement = kernel.statements[place];
    if (statement.action == Action::open_if) add_branch_edits(kernel, place, edits);
    const bool can_go =
        statement.sets_variable()
            ? !is_set_once(kernel, statement.target)
            : has(std::array{Action::store, Action::put, Action::barrier, Action::leave},
                  statement.action);
    if (can_go) edits.push_back(edit_at(place, [](Kernel&, Statement& gone) { gone = {}; }));
  }
  for_each_value(kernel, [&](size_t place, const Statement& statement, const Lanes& values) {
    const Type type = kernel.variables[statement.target];
    const auto replace = [&](const std::function<Operand(Kernel&)>& value) {
      edits.push_back(edit_at(place, [=](Kernel& changed, Statement&) {
        replace_value(changed, place, value(changed));
      }));
    };
    for (size_t i = 0; i < statement.operand_count(); ++i) {
      const Operand operand = statement.operands[i];
      if (!operand.is_constant() &&
          storage_of(kernel.variables[operand.variable]) == storage_of(type))
        replace([=](Kernel&) { return operand; });
    }
    add_load_edit(kernel, place, values, edits);
    if (is_plain(type)) replace([=](Kernel&) { return Operand::fixed(values[thread]); });
  });
  return edits;
}

/// Where only the range of a value matters, a mask on a load says so most plainly.
Edits replace_by_known_bits(const Kernel& kernel) {
  Edits edits;
  for_each_value(kernel, [&](size_t place, const Statement& statement, const Lanes& values) {
    const Type type = kernel.variables[statement.target];
    if (!is_integer(type)) return;
    Word always = low_bits(width_of(type));
    Word ever = 0;
    for (int thread = 0; thread < kernel.threads; ++thread) {
      always &= values[thread];
      ever |= values[thread];
    }
    for (const auto& [name, mask] : {std::pair{"and", ever}, {"or", always}}) {
      const Operation* op = &operation_named(fmt::format("{}.b{}", name, width_of(type)));
      edits.push_back(edit_at(place, [=, mask = mask](Kernel& changed, Statement& masked) {
        make_assignment(masked, *op, loaded(changed, type, values), Operand::fixed(mask));
      }));
    }
  });
  return edits;
}

/// Where a simple operation on one earlier variable gives the same values, as -a does for 0 - a.
Edits replace_by_equals(const Kernel& kernel) {
  Edits edits;
  Evaluator evaluator(kernel);
  for (size_t place = 0; place < kernel.statements.size(); ++place) {
    const Statement& statement = kernel.statements[place];
    const Type type = statement.sets_variable() ? kernel.variables[statement.target] : pred;
    const std::optional<Lanes> values =
        is_integer(type) ? evaluator.value_of(statement) : std::nullopt;
    // Variables are numbered in the order of their first use.
    for (int variable = 0; values && variable < statement.target; ++variable) {
      const Type from = kernel.variables[variable];
      if (!is_integer(from)) continue;
      const int width = width_of(type);
      const Word step = ((*values)[0] - evaluator.values(variable)[0]) & low_bits(width);
      Strings names{fmt::format("neg.s{}", width), fmt::format("not.b{}", width),
                    fmt::format("add.s{}", width)};
      if (width_of(from) != width)
        names = {fmt::format("cvt.u{}.u{}", width, width_of(from)),
                 fmt::format("cvt.s{}.s{}", width, width_of(from))};
      for (const std::string& name : names) {
        const Statement plain{Action::assign,
                              statement.target,
                              &operation_named(name),
                              {Operand{variable}, Operand::fixed(step)}};
        if (evaluator.value_of(plain) == values)
          edits.push_back(edit_at(place, [=](Kernel&, Statement& changed) { changed = plain; }));
      }
    }
    evaluator.step(statement);
  }
  return edits;
}

std::vector<Word> plainer_constants(Word value, Type type) {
  if (is_real(type)) return {0, bits_of(1, type), bits_of(-1, type)};
  const Word all = low_bits(width_of(type));
  const Word sign = all - (all >> 1);
  return {0,
          1,
          2,
          all,
          std::bit_floor(value),
          value & 0xff,
          value & (sign | 1),
          (value | (all << 4)) & all,
          value & (value - 1)};
}

void add_operand_edits(const Kernel& kernel, Evaluator& before, size_t place, int thread,
                       Edits& edits) {
  const Statement& statement = kernel.statements[place];
  for (size_t i = 0; i < statement.operand_count(); ++i) {
    const Operand old = statement.operands[i];
    const Type type = kernel.operand_type(statement, i);
    const auto set = [&](const std::function<Operand(Kernel&)>& value) {
      edits.push_back(edit_at(
          place, [=](Kernel& changed, Statement& reader) { reader.operands[i] = value(changed); }));
    };
    if (!is_plain(type)) continue;
    Lanes values;
    values.fill(old.constant);
    if (!old.is_constant()) values = before.values(old.variable);
    set([=](Kernel& changed) { return loaded(changed, type, values); });
    for (const Word constant :
         old.is_constant() ? plainer_constants(old.constant, type) : std::vector{values[thread]})
      set([=](Kernel&) { return Operand::fixed(constant); });
  }
}

Edits simplify_details(const Kernel& kernel, int thread) {
  Edits edits = replace_by_known_bits(kernel);
  append(edits, replace_by_equals(kernel));
  Evaluator evaluator(kernel);
  for (size_t place = 0; place < kernel.statements.size(); ++place) {
    const Statement& statement = kernel.statements[place];
    add_operand_edits(kernel, evaluator, place, thread, edits);
    evaluator.step(statement);
    edits.push_back(
        edit_at(place, [](Kernel&, Statement& plain) { plain.in_asm = plain.predicated = false; }));
    if (statement.action != Action::assign) continue;
    std::vector<const Operation*> others = variants_of(*statement.op, 5);
    for (const char* name : {"add.s", "sub.s", "and.b", "or.b", "shl.b", "shr.u", "shr.s",
                             "mul.lo.s", "neg.s", "not.b"}) {
      const Operation* common =
          find_operation(name + std::to_string(width_of(statement.op->result)));
      if (common != nullptr && common->slots.size() <= statement.operand_count())
        others.push_back(common);
    }
    for (const Operation* other : others)
      edits.push_back(edit_at(place, [=](Kernel&, Statement& changed) { changed.op = other; }));
  }
  for (size_t i = 0; i < kernel.inputs.size(); ++i) {
    const Input& input = kernel.inputs[i];
    Lanes values = *input.values;
    if (input.is_uniform()) values.fill(input.value(0));
    for (const Source source : {Source::load, Source::parameter}) {
      edits.push_back({whole_kernel - 1 - i, [=](Kernel& changed) {
                         changed.inputs[i] = {changed.inputs[i].variable, source,
                                              std::make_shared<Lanes>(values)};
                       }});
    }
  }
  edits.push_back({whole_kernel, [](Kernel& changed) { changed.aligns_rows = false; }});
  return edits;
}

/// Gives a variable the other sign, which can save casts.
Edits retype_variables(const Kernel& kernel, int /*thread*/) {
  Edits edits;
  for (size_t i = 0; i < kernel.variables.size(); ++i) {
    const Type type = kernel.variables[i];
    if (is_integer(type))
      edits.push_back({i, [=](Kernel& changed) {
                         changed.variables[i] = integer_type(width_of(type), !is_signed(type));
                       }});
  }
  return edits;
}

uint64_t operand_complexity(const Kernel& kernel, const Statement& statement, size_t index) {
  const Operand& operand = statement.operands[index];
  const Type type = kernel.operand_type(statement, index);
  if (!operand.is_constant())
    return 400 + (statement.action != Action::store && kernel.variables[operand.variable] != type
                      ? 1
                      : 0);
  // An arbitrary number says less than a load does, and a plain one more.
  const Exact number = extended(operand.constant, width_of(type), is_integer(type));
  const auto size = static_cast<Word>(number < 0 ? -number : number);
  const uint64_t bits = std::min(std::popcount(size), std::popcount(size + 1) + 1);
  return 150 * std::min<uint64_t>(bits, 8) + 2 * std::bit_width(size) + (number < 0 ? 3 : 0);
}

}  // namespace

std::vector<Pass> shrinking_passes(Depth depth) {
  if (depth == Depth::cuts) return {cut_off_ends};
  if (depth == Depth::structure) return {simplify_records, drop_outputs, cut_statements};
  return {simplify_details, cut_statements, retype_variables, simplify_records, drop_outputs};
}

uint64_t complexity_of(const Kernel& kernel) {
  uint64_t total = (kernel.aligns_rows ? 1 : 0) + records_text(kernel.records).size();
  for (const Record& record : kernel.records) total += record.is_union ? 2 : 0;
  for (const Input& input : kernel.inputs)
    total += 100 + 1000 * static_cast<uint64_t>(input.source);
  for (const Statement& statement : kernel.statements) {
    total += statement_complexity + (statement.predicated ? 1 : 0);
    if (statement.op != nullptr) total += 100 * statement.op->rank();
    if (statement.action == Action::assign && kernel.language == Language::cpp &&
        (statement.in_asm || statement.op->cpp.empty()))
      total += statement_complexity / 2;
    for (size_t i = 0; i < statement.operand_count(); ++i)
      total += operand_complexity(kernel, statement, i);
  }
  return total;
}

}  // namespace curepro::kernel
