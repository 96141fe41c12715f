#include "kernel/generate/writer.hpp"

#include <cmath>

#include "kernel/real.hpp"

namespace curepro::kernel {
namespace {

constexpr size_t most_inputs = 8;

bool varies(const Lanes& values, const Threads& among) {
  std::optional<Word> first;
  for (int thread = 0; thread < most_threads; ++thread) {
    if (!among[thread]) continue;
    if (first && *first != values[thread]) return true;
    first = values[thread];
  }
  return false;
}

/// The next storage on a way from one to another, where no one operation leads there.
Type stepping_stone(Type from, Type to) {
  if (from == f16x2 || from == bf16x2) return from == f16x2 ? f16 : bf16;
  if (from == f32 && to == f16x2) return f16;
  return from == pred || from == f32 || (is_integer(from) && to == pred) ? u32 : f32;
}

}  // namespace

Writer::Writer(const Menu& menu, const Recipe& recipe, Random& random)
    : menu_(menu),
      recipe_(recipe),
      random_(random),
      constant_chance_(random.pick(std::array{20, 45, 45, 70})),
      asm_chance_(recipe.dialect == Dialect::cpp_with_asm ? random.pick(std::array{0, 15, 50}) : 0),
      has_specials_(random.percent(30)) {
  kernel_.language = recipe.dialect == Dialect::ptx ? Language::ptx : Language::cpp;
  kernel_.aligns_rows = random.percent(20);
}

bool Writer::add(const Statement& statement) {
  if (!evaluator_.step(statement)) return false;
  kernel_.statements.push_back(statement);
  const Action action = statement.action;
  if (action == Action::leave) has_left_ = true;
  if (action == Action::open_if) scopes_.push_back(visible_.size());
  if (action == Action::open_else || action == Action::close_if) {
    visible_.resize(scopes_.back());
    suggested_ = -1;
  }
  if (action == Action::close_if) scopes_.pop_back();
  if (action == Action::open_if || action == Action::close_if)
    is_predicated_ = statement.predicated;
  return true;
}

std::optional<int> Writer::define(Statement statement, Type type, bool must_vary) {
  if (statement.op != nullptr && statement.op->crosses_lanes() && !has_all_threads())
    return std::nullopt;
  statement.target = kernel_.add_variable(type);
  if (statement.action == Action::get) {
    if (!add(statement)) return std::nullopt;
  } else {
    const std::optional<Lanes> value = evaluator_.value_of(statement);
    const auto is_varied = [&](const Operand& operand) {
      return !operand.is_constant() && varies(values(operand.variable), active());
    };
    if (!value ||
        (must_vary && !varies(*value, active()) && any_of(statement.operands, is_varied))) {
      kernel_.variables.pop_back();
      return std::nullopt;
    }
    evaluator_.assign(statement.target, *value);
    kernel_.statements.push_back(statement);
  }
  visible_.push_back(statement.target);
  return statement.target;
}

std::optional<int> Writer::apply(const Operation& op, int subject) {
  std::vector<size_t> data;
  std::vector<size_t> fitting;
  for (size_t i = 0; i < op.slots.size(); ++i) {
    if (!is_data(op.slots[i])) continue;
    data.push_back(i);
    if (storage_of(op.slots[i].type) == storage_of(type_of(subject))) fitting.push_back(i);
  }
  if (data.empty()) data.push_back(random_.below(op.slots.size()));
  const size_t place = random_.pick(fitting.empty() ? data : fitting);
  subject = converted(subject, op.slots[place].type);
  Statement statement{
      .action = Action::assign, .op = &op, .in_asm = op.fits_asm() && random_.percent(asm_chance_)};
  for (size_t i = 0; i < op.slots.size(); ++i)
    statement.operands[i] = i == place ? Operand{subject} : operand_for(op.slots[i], subject);
  return define(statement, op.result, random_.percent(55));
}

int Writer::converted(int variable, Type to) {
  for (int attempt = 0; storage_of(type_of(variable)) != storage_of(to); ++attempt) {
    const Type from = type_of(variable);
    // A NaN in some thread leaves most conversions undefined.
    if (attempt > 6) return fresh_value(to);
    Statement statement{.action = Action::assign,
                        .operands = {Operand{variable}, Operand{variable}}};
    if (to == pred &&
        !menu_.stem("compare").taking[static_cast<size_t>(storage_of(from))].empty()) {
      const char* test = random_.pick(std::array{"eq", "ne", "eq", "ne", "lt", "le", "gt", "ge"});
      const Type compared = integer_type(width_of(from), random_.percent(50));
      statement.op = &operation_named(fmt::format("setp.{}.{}", test, ptx_name(compared)));
      statement.operands[1] = constant_for(from, variable);
    } else {
      const Operations& direct = menu_.conversions(from, to);
      const Operations& ways =
          direct.empty() ? menu_.conversions(from, stepping_stone(from, to)) : direct;
      if (ways.empty()) return fresh_value(to);
      statement.op = random_.pick(ways);
    }
    variable = define(statement, statement.op->result).value_or(variable);
  }
  return variable;
}

/// One that takes no conversion that could be undefined.
int Writer::fresh_value(Type type) {
  if (is_plain(type)) return new_input(type);
  return converted(new_input(type == pred ? u32 : f32), type);
}

void Writer::store(int variable) {
  const Type type = type_of(variable);
  if (!is_plain(type)) variable = converted(variable, type == pred ? u32 : f32);
  kernel_.outputs.push_back(type_of(variable));
  add({Action::store, static_cast<int>(kernel_.outputs.size()) - 1, nullptr, {Operand{variable}}});
}

int Writer::new_input(Type type) {
  Source source = Source::load;
  if (recipe_.uses(Feature::parameters) && random_.percent(45)) {
    source = random_.percent(80) ? Source::parameter : Source::uniform_load;
  } else if (random_.percent(8)) {
    source = random_.percent(70) ? Source::cached_load : Source::volatile_load;
  }
  // Some stay clear of the ends of the range, so that signed arithmetic on them is defined.
  const int width = width_of(type);
  const int kept = is_integer(type) && random_.percent(25) ? random_.between(3, width - 1) : width;
  Lanes values{};
  for (Word& value : values) {
    value = edge_value(random_, type);
    if (kept < width) value = static_cast<Word>(extended(value, kept, true)) & low_bits(width);
    if (is_real(type) && has_specials_ && random_.percent(4))
      value = bits_of(random_.pick(std::array{HUGE_VAL, -HUGE_VAL, std::nan("")}), type);
    if (source == Source::parameter || source == Source::uniform_load) break;
  }
  return kernel_.add_input(type, source, values);
}

int Writer::thread_index() {
  const Operation* op =
      random_.percent(80) ? &operation_named("tid.x") : random_.pick(menu_.stem("thread").all);
  return define({.action = Action::assign, .op = op}, u32).value_or(0);
}

std::optional<int> Writer::recent(Type type, size_t among) {
  std::vector<int> fitting;
  for (auto next = visible_.rbegin(); next != visible_.rend() && fitting.size() < among; ++next) {
    if (storage_of(type_of(*next)) == storage_of(type)) fitting.push_back(*next);
  }
  return fitting.empty() ? std::nullopt : std::optional(random_.pick(fitting));
}

int Writer::any_variable(Type type) {
  if (const auto earlier =
          random_.percent(is_plain(type) ? 20 : 50) ? recent(type, 6) : std::nullopt)
    return *earlier;
  if (recipe_.uses(Feature::thread_index) && is_integer(type) && random_.percent(25))
    return converted(thread_index(), type);
  if (!is_plain(type))
    return converted(any_variable(type == pred ? (random_.percent(50) ? s32 : u32) : f32), type);
  std::vector<int> inputs;
  for (const Input& input : kernel_.inputs) {
    if (storage_of(type_of(input.variable)) == storage_of(type)) inputs.push_back(input.variable);
  }
  const bool wants_new =
      kernel_.inputs.size() < most_inputs && random_.below(inputs.size() + 1) == 0;
  return inputs.empty() || wants_new ? new_input(type) : random_.pick(inputs);
}

Operand Writer::constant_for(Type type, int subject) {
  const Word all = low_bits(width_of(type));
  Word value = edge_value(random_, type);
  if (storage_of(type_of(subject)) == storage_of(type) && random_.percent(15)) {
    const Word seen = values(subject)[random_.below(most_threads)];
    if (is_integer(type) || std::isfinite(real_of(seen, type))) value = seen;
  } else if (is_integer(type) && !constants_.empty() && random_.percent(30)) {
    const Word used =
        constants_[constants_.size() - 1 - random_.below(std::min<size_t>(constants_.size(), 3))];
    value =
        random_.pick(std::array{used, used, used, used, used + 1, used - 1, -used, ~used}) & all;
  }
  if (is_integer(type))
    constants_.push_back(static_cast<Word>(extended(value, width_of(type), true)));
  return Operand::fixed(value);
}

int Writer::masked(int variable, const char* operation, Word mask) {
  const Type type = type_of(variable);
  const Operation& op = operation_named(fmt::format("{}.b{}", operation, width_of(type)));
  return define({.action = Action::assign,
                 .op = &op,
                 .operands = {Operand{variable}, Operand::fixed(mask)}},
                type)
      .value_or(variable);
}

int Writer::narrowed(int variable) {
  const Type type = type_of(variable);
  if (!is_integer(type) || width_of(type) < 16) return variable;
  const int width = width_of(type);
  const int count = random_.between(1, width - 1);
  const Word high = ~low_bits(count) & low_bits(width);
  const int way = random_.below(5);
  if (way < 2) return masked(variable, "and", way == 0 ? low_bits(count) : high);
  if (way < 4)
    return masked(variable, "or", way == 2 ? high : (random_.bits() | ~low_bits(width - 1)) & high);
  const Operation& shift = operation_named(fmt::format("shl.b{}.checked", width));
  const Operand amount = Operand::fixed(std::max(count, random_.between(1, width - 1)));
  return define({.action = Action::assign, .op = &shift, .operands = {Operand{variable}, amount}},
                type)
      .value_or(variable);
}

Operand Writer::count_for(int limit) {
  if (random_.percent(25)) {
    const int variable = any_variable(u32);
    return {random_.percent(80)
                ? masked(variable, "and",
                         random_.pick(std::array{limit - 1, limit - 1, 7, 2 * limit - 1}))
                : variable};
  }
  const int any = random_.below(limit);
  return Operand::fixed(random_.pick(std::array{any, any, any, any, any, any & ~7, 1, limit - 1,
                                                limit - 1, limit / 2, limit + any / 8}));
}

Operand Writer::operand_for(const Slot& slot, int subject) {
  if (slot.use == Use::amount) return count_for(std::max(width_of(type_of(subject)), 8));
  if (slot.use == Use::lane) return count_for(warp_size);
  if (slot.use == Use::truth_table) return Operand::fixed(random_.below(256));
  if (slot.use == Use::selector) {
    const Word digits = random_.percent(50) ? 0x7777 : 0xffff;
    return random_.percent(85) ? Operand::fixed(random_.bits() & digits)
                               : Operand{masked(any_variable(u32), "and", digits)};
  }
  if (slot.use == Use::divisor && random_.percent(20))
    return {masked(any_variable(slot.type), "or", 1)};
  if (is_plain(slot.type) && (slot.use == Use::divisor || random_.percent(constant_chance_))) {
    const Operand constant = constant_for(slot.type, subject);
    if (slot.takes_constant()) return constant;
    return {define({.action = Action::assign, .op = &copy_of(slot.type), .operands = {constant}},
                   slot.type)
                .value_or(0)};
  }
  const auto fits = [&](int variable) {
    return variable >= 0 && storage_of(type_of(variable)) == storage_of(slot.type) &&
           (has(visible_, variable) ||
            any_of(kernel_.inputs, [&](auto& input) { return input.variable == variable; }));
  };
  if (fits(suggested_) && random_.percent(40)) return {suggested_};
  // A value that meets itself again is what simplifications look for.
  const std::vector<Statement>& earlier = kernel_.statements;
  if (!earlier.empty() && random_.percent(45)) {
    const Statement& other =
        earlier[earlier.size() - 1 - random_.below(std::min<size_t>(earlier.size(), 3))];
    const int shared =
        other.operands[random_.below(std::max<size_t>(other.operand_count(), 1))].variable;
    if (fits(shared)) return {shared};
  }
  return {any_variable(slot.type)};
}

}  // namespace curepro::kernel
