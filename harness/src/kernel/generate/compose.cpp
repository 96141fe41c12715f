#include "kernel/generate/compose.hpp"

#include <map>

namespace curepro::kernel {
namespace {

/// Most bugs take three or four operations. With these, cicc takes 6 to 7 ms, and leaves ptxas
/// about as much as a PTX kernel does.
constexpr size_t cpp_statements = 34;
constexpr size_t ptx_statements = 24;

class Composer {
 public:
  Composer(const Menu& menu, const Recipe& recipe, Random& random)
      : menu_(menu), recipe_(recipe), random_(random), writer_(menu, recipe, random) {}

  Kernel compose() && {
    choose_palette();
    while (statements().size() < statements_wanted()) {
      int start = writer_.any_variable(starting_type());
      if (random_.percent(18)) start = writer_.narrowed(start);
      writer_.store(chain(start, random_.between(2, 6)));
    }
    return tidied(std::move(writer_.kernel()));
  }

 private:
  size_t statements_wanted() const {
    return recipe_.dialect == Dialect::ptx ? ptx_statements : cpp_statements;
  }
  std::vector<Statement>& statements() { return writer_.kernel().statements; }

  /// A few stems in a kernel meet each other in every order, where many would seldom meet at all.
  void choose_palette() {
    std::vector<const Stem*> urn;
    for (const Stem& stem : menu_.stems()) {
      if (recipe_.uses(stem.feature)) urn.insert(urn.end(), stem.weight, &stem);
    }
    if (urn.empty()) urn = {&menu_.stem("add"), &menu_.stem("logic")};
    for (int count = random_.pick(std::array{2, 3, 3, 4, 4, 5, 6, 8, 12}); count > 0; --count)
      palette_.push_back(random_.pick(urn));
    usual_type_ =
        random_.pick(std::array{u32, s32, u32, s32, u32, s32, u64, s64, u16, s16, s16, u8, s8});
  }

  Type starting_type() {
    const Stem& stem = *random_.pick(palette_);
    if (!stem.taking[static_cast<size_t>(storage_of(usual_type_))].empty() && random_.percent(80))
      return usual_type_;
    return random_.pick(stem.all)->slots[0].type;
  }

  int operate(int subject) {
    const auto storage = static_cast<size_t>(storage_of(writer_.type_of(subject)));
    for (int attempt = 0; attempt < 8; ++attempt) {
      const Stem* stem = random_.pick(palette_);
      if (writer_.type_of(subject) == pred && stem->taking[storage].empty() && random_.percent(60))
        stem = &menu_.stem("select");
      const Operations& fitting = stem->taking[storage];
      if (fitting.empty() && attempt < 2) continue;
      const Operation* op =
          random_.pick(fitting.empty() || random_.percent(6) ? stem->all : fitting);
      // A choice between floats would bring them into a kernel that is to have none.
      if (is_real(op->result) && op->feature == Feature::integers && !recipe_.uses(Feature::floats))
        continue;
      if (const auto result = writer_.apply(*op, subject)) return *result;
    }
    return subject;
  }

  int chain(int value, int length) {
    const auto takes = [&](Feature feature, int chance) {
      return recipe_.uses(feature) && random_.percent(chance);
    };
    for (int i = 0; i < length; ++i) {
      const bool is_condition = writer_.type_of(value) == pred;
      if (writer_.may_branch() && writer_.depth() < 3 &&
          takes(Feature::branches, (is_condition ? 60 : 18) >> writer_.depth())) {
        value = branch(value);
      } else if (writer_.depth() < 2 && takes(Feature::repetition, 14)) {
        value = repeat(value);
      } else if (takes(Feature::local, 7)) {
        value = through_local_array(value);
      } else if (writer_.has_all_threads() && takes(Feature::shared, 7)) {
        value = through_shared_array(value);
      } else {
        value = random_.percent(8) ? with_near_duplicate(value) : operate(value);
      }
    }
    return value;
  }

  /// Ends the block by giving `merged` a value that is made from `start`.
  void fill_block(int merged, int start, int suggested) {
    writer_.suggest(suggested);
    const size_t first = statements().size();
    const int value = writer_.converted(
        chain(start, random_.between(random_.percent(20) ? 0 : 1, 3)), writer_.type_of(merged));
    if (random_.percent(12)) writer_.store(value);
    writer_.add({Action::assign, merged, &copy_of(writer_.type_of(merged)), {Operand{value}}});
    const auto is_value = [&](const Statement& statement) {
      return statement.sets_variable() && statement.target == value;
    };
    const bool is_last = statements().size() >= first + 2 &&
                         statements().end()[-2].action == Action::assign &&
                         is_value(statements().end()[-2]);
    if (is_last && std::ranges::count_if(statements(), is_value) == 1) {
      statements().pop_back();
      statements().back().target = merged;
    }
  }

  int branch(int value) {
    const bool is_condition = writer_.type_of(value) == pred;
    const int subject = is_condition ? writer_.any_variable(usual_type_) : value;
    const int compared = random_.percent(45)
                             ? subject
                             : writer_.any_variable(random_.percent(50) ? u32 : usual_type_);
    const int condition = is_condition ? value : writer_.converted(compared, pred);
    const Type type = writer_.type_of(subject);
    const Operand before = is_plain(type) && random_.percent(25)
                               ? writer_.constant_for(type, subject)
                               : Operand{subject};
    const int merged =
        writer_.define({.action = Action::assign, .op = &copy_of(type), .operands = {before}}, type)
            .value_or(0);
    const size_t threads = writer_.active().count();
    Statement opening{.action = Action::open_if, .operands = {Operand{condition}}};
    opening.negated = random_.percent(30);
    opening.predicated = recipe_.dialect == Dialect::ptx && random_.percent(30);
    writer_.add(opening);
    const auto start = [&] { return random_.percent(50) ? subject : compared; };
    const auto fill = [&] {
      const int from = start();
      fill_block(merged, from, from == subject ? compared : subject);
    };
    fill();
    if (statements().size() > statements_wanted() / 2 && 2 * writer_.active().count() <= threads &&
        random_.percent(20)) {
      writer_.store(merged);
      writer_.add({Action::leave});
    }
    if (random_.percent(40)) {
      writer_.add({Action::open_else});
      fill();
    }
    writer_.add({Action::close_if});
    return merged;
  }

  /// Adds the statements again, with other variables for some that they read. False if one is
  /// undefined.
  bool add_copies(const std::vector<Statement>& body, std::map<int, int>& renamed) {
    for (Statement statement : body) {
      for (Operand& operand : statement.operands) {
        if (const auto other = renamed.find(operand.variable); other != renamed.end())
          operand = {other->second};
      }
      const auto result = writer_.define(statement, writer_.type_of(statement.target));
      if (!result) return false;
      renamed[statement.target] = *result;
    }
    return true;
  }

  std::vector<Statement> operations_on(int value, int count) {
    const auto first = static_cast<long>(statements().size());
    for (; count > 0; --count) value = operate(value);
    return {statements().begin() + first, statements().end()};
  }

  /// A loop, written out. Some operands take what their own statement gave in the round before.
  int repeat(int value) {
    std::vector<Statement> body = operations_on(value, random_.between(1, 3));
    if (body.empty()) return value;
    const auto is_made_here = [&](int variable) {
      return any_of(body, [&](auto& made) { return made.target == variable; });
    };
    for (Statement& statement : body) {
      const size_t place =
          random_.below(most_operands) % std::max<size_t>(statement.operand_count(), 1);
      const int carried = random_.percent(60) ? statement.target : body.back().target;
      for (size_t step = 0; step < statement.operand_count() && random_.percent(75); ++step) {
        const size_t i = (place + step) % statement.operand_count();
        const Slot& slot = statement.op->slots[i];
        if (!is_data(slot) || is_made_here(statement.operands[i].variable) ||
            storage_of(slot.type) != storage_of(writer_.type_of(carried)))
          continue;
        statement.operands[i] = {carried};
        break;
      }
    }
    writer_.kernel().repeats = true;
    std::map<int, int> renamed{{body.back().target, body.back().target}};
    for (int rounds = random_.between(1, body.size() > 3 ? 3 : 5);
         rounds > 0 && add_copies(body, renamed);)
      --rounds;
    return renamed[body.back().target];
  }

  /// Two expressions that a compiler could take for one.
  int with_near_duplicate(int value) {
    std::vector<Statement> body = operations_on(value, random_.between(1, 2));
    if (body.empty()) return value;
    const int first = body.back().target;
    Statement& changed = body[random_.below(body.size())];
    const Operations variants = variants_of(*changed.op, 4);
    const Operation* variant = variants.empty() ? nullptr : random_.pick(variants);
    const auto same_use = [](const Slot& one, const Slot& other) { return one.use == other.use; };
    Operand& second = changed.operands[1];
    if (variant != nullptr && menu_.offers(*variant) &&
        std::ranges::equal(variant->slots, changed.op->slots, same_use) && random_.percent(60)) {
      changed.op = variant;
      changed.in_asm = false;
    } else if (changed.operand_count() >= 2 && second.is_constant() &&
               is_integer(changed.op->slots[1].type)) {
      const Slot& slot = changed.op->slots[1];
      second.constant ^=
          Word{1} << (random_.percent(60) || !is_data(slot) ? 0
                                                            : random_.below(width_of(slot.type)));
    } else if (changed.operand_count() >= 2 &&
               changed.op->slots[0].type == changed.op->slots[1].type &&
               same_use(changed.op->slots[0], changed.op->slots[1])) {
      std::swap(changed.operands[0], second);
    }
    std::map<int, int> renamed;
    if (!add_copies(body, renamed)) return first;
    if (random_.percent(35)) {
      writer_.store(first);
      return renamed[first];
    }
    writer_.suggest(first);
    return operate(renamed[first]);
  }

  int add_array(int value, int length, bool is_shared) {
    writer_.kernel().arrays.push_back({writer_.type_of(value), length, is_shared});
    return static_cast<int>(writer_.kernel().arrays.size()) - 1;
  }

  Operand any_index() {
    return random_.percent(35) ? Operand::fixed(random_.below(8))
                               : Operand{writer_.any_variable(u32)};
  }

  int read_array(int array, int otherwise) {
    const Type type = writer_.kernel().arrays[array].type;
    const Statement get{.action = Action::get, .operands = {any_index()}, .array = array};
    return writer_.define(get, is_integer(type) && random_.percent(30) ? u8 : type)
        .value_or(otherwise);
  }

  int through_local_array(int value) {
    if (!is_plain(writer_.type_of(value))) return operate(value);
    const int array = add_array(value, random_.pick(std::array{1, 2, 2, 4, 4, 8}), false);
    for (int count = random_.between(1, 3); count > 0; --count) {
      const Operand stored{count == 1 ? value : writer_.any_variable(writer_.type_of(value))};
      writer_.add({.action = Action::put, .operands = {any_index(), stored}, .array = array});
    }
    return read_array(array, value);
  }

  int through_shared_array(int value) {
    const Type type = writer_.type_of(value);
    if (!is_plain(type)) return operate(value);
    const int array = add_array(value, most_threads, true);
    const Operand own{
        writer_.define({.action = Action::assign, .op = &operation_named("tid.x")}, u32)
            .value_or(0)};
    writer_.add({.action = Action::put, .operands = {own, Operand{value}}, .array = array});
    writer_.add({Action::barrier});
    // The hardware has these as one instruction. Wider ones would be loops.
    if (storage_of(type) == u32 && random_.percent(50)) {
      const char* name = type == s32 ? random_.pick(std::array{"min.s32", "max.s32"})
                                     : random_.pick(std::array{"add.s32", "min.u32", "max.u32",
                                                               "and.b32", "or.b32", "xor.b32"});
      const Operand update = random_.percent(25) ? writer_.constant_for(type, value)
                                                 : Operand{writer_.any_variable(type)};
      writer_.add({.action = Action::put,
                   .op = &operation_named(name),
                   .operands = {any_index(), update},
                   .array = array});
      writer_.add({Action::barrier});
    }
    return read_array(array, value);
  }

  const Menu& menu_;
  const Recipe& recipe_;
  Random& random_;
  Writer writer_;
  std::vector<const Stem*> palette_;
  Type usual_type_ = u32;
};

}  // namespace

Kernel random_kernel(const Menu& menu, const Recipe& recipe, Random& random) {
  return Composer(menu, recipe, random).compose();
}

}  // namespace curepro::kernel
