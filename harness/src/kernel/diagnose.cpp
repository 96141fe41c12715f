#include "kernel/diagnose.hpp"

#include <cmath>
#include <map>
#include <set>
#include <span>

#include "kernel/print.hpp"
#include "util/lists.hpp"

namespace curepro::kernel {
namespace {

/// Those that only carry a value, or narrow its range.
bool is_filler(const Statement& statement) {
  if (statement.action != Action::assign) return true;
  const std::string& stem = statement.op->stem;
  const bool has_constant =
      statement.operands[0].is_constant() || statement.operands[1].is_constant();
  return stem == "copy" || stem == "convert" || stem == "thread" ||
         (stem == "logic" && has_constant);
}

/// The stem, but one word for those that a compiler treats alike.
std::string operation_kind(const Operation& op) {
  static const std::map<std::string, std::string> alike{{"shl", "shift"},
                                                        {"shr", "shift"},
                                                        {"mul.wide", "mul"},
                                                        {"select", "compare"},
                                                        {"condition", "compare"},
                                                        {"not", "logic"},
                                                        {"dpx", "min-max"},
                                                        {"half.from-integer", "float.from-integer"},
                                                        {"half.to-integer", "float.to-integer"}};
  if (op.stem.starts_with("simd.")) return "simd";
  const auto found = alike.find(op.stem);
  return found == alike.end() ? op.stem : found->second;
}

bool reads(const Statement& statement, int variable) {
  return std::any_of(statement.operands.begin(),
                     statement.operands.begin() + static_cast<long>(statement.operand_count()),
                     [&](const Operand& operand) { return operand.variable == variable; });
}

/// The kind of the least common operation among those that feed the one at `place`, or that it
/// feeds. Fillers are looked through. Empty if there is none.
std::string neighbour_kind(const Kernel& kernel, size_t place, bool before) {
  const std::vector<Statement>& all = kernel.statements;
  const Operation* rarest = nullptr;
  std::set<size_t> reached{place};
  for (size_t step = 1; before ? step <= place : place + step < all.size(); ++step) {
    const Statement& other = all[before ? place - step : place + step];
    if (other.action != Action::assign) continue;
    const bool is_linked = any_of(reached, [&](size_t from) {
      return before ? reads(all[from], other.target) : reads(other, all[from].target);
    });
    if (is_linked && is_filler(other)) reached.insert(before ? place - step : place + step);
    if (is_linked && !is_filler(other) && (rarest == nullptr || rarest->rank() < other.op->rank()))
      rarest = other.op;
  }
  return rarest != nullptr ? operation_kind(*rarest) : "";
}

class Diagnoser {
 public:
  Diagnoser(const Kernel& kernel, const Results& got)
      : kernel_(kernel), got_(got), names_(variable_names(kernel)), before_(kernel) {
    for (const Mismatch& mismatch : mismatches(kernel, got, evaluate(kernel).value_or(got)))
      wrong_.set(mismatch.thread);
  }

  std::vector<Diagnosis> all() && {
    for (place_ = 0; place_ < kernel_.statements.size(); ++place_) {
      if (statement().action == Action::assign) {
        right_ = before_.value_of(statement()).value_or(Lanes{});
        tried_ = {right_};
        try_wrap_around();
        try_long_shift();
        try_equality();
        try_other_operations();
        try_other_values();
      }
      before_.step(statement());
    }
    std::vector<Diagnosis> found;
    found.reserve(found_.size());
    for (auto& [order, diagnosis] : found_) found.push_back(std::move(diagnosis));
    return found;
  }

 private:
  enum class Mistake { unsaturated, at_limit, confused, lost, folded, off };

  const Statement& statement() const { return kernel_.statements[place_]; }
  const Operation& op() const { return *statement().op; }
  std::string subject() const {
    return fmt::format("the {} for {}", op().name, names_[statement().target]);
  }

  Word operand(size_t index, int thread) {
    const Operand& given = statement().operands[index];
    return given.is_constant() ? given.constant : before_.values(given.variable)[thread];
  }

  /// Notes it, if only threads that are at the limit go wrong, and not by chance. Few inputs reach
  /// a `rare` limit, even if all of this kernel's do.
  void try_limit(const std::function<bool(int)>& is_at_limit, bool is_rare,
                 const std::string& cause, const std::string& what) {
    Threads reached;
    for (int thread = 0; thread < kernel_.threads; ++thread)
      reached[thread] = before_.active()[thread] && is_at_limit(thread);
    const double share = static_cast<double>(reached.count()) / kernel_.threads;
    const bool may_be_chance =
        share > 0.7 || std::pow(share, static_cast<double>(wrong_.count())) > 0.02;
    if ((wrong_ & ~reached).any() || (may_be_chance && !is_rare)) return;
    found_.emplace(
        std::pair{false, Mistake::at_limit},
        Diagnosis{cause, fmt::format("It goes wrong only where {} {}.", subject(), what)});
  }

  void try_wrap_around() {
    const int width = width_of(op().result);
    const bool hides_negation = op().stem == "mul" || op().stem == "shl" || op().stem == "not";
    if (hides_negation ? width != 16 : !has(Strings{"add", "neg", "abs", "mul24"}, op().stem))
      return;
    const auto wraps = [&](int thread) {
      // A product with a negative factor or a complement becomes a negation, which wraps here.
      if (hides_negation) return right_[thread] == 0x8000;
      Call with_sign{op(), extended(operand(0, thread), width, true),
                     extended(operand(1, thread), width, true),
                     extended(operand(2, thread), width, true)};
      const Exact exact = op().meaning(with_sign);
      return exact != extended(exact, width, true);
    };
    // Only these readers do more with the true result than any other would.
    const std::string into = neighbour_kind(kernel_, place_, false);
    const bool reader_matters = into.ends_with(".sat") || into == "float.from-integer";
    const bool is_special = op().stem == "abs" || op().stem == "mul24";
    std::string cause = fmt::format("wrap-around{} lost", is_special ? " of " + op().stem : "");
    if (width < 32 && !into.ends_with(".sat")) {
      cause = "narrow wrap-around lost";
    } else if (reader_matters) {
      cause += " before " + into;
    }
    try_limit(wraps, hides_negation || op().slots.size() == 1, cause, "wraps around");
  }

  void try_long_shift() {
    if (op().stem != "shl" || op().is_on_host) return;
    try_limit(
        [&](int thread) { return operand(1, thread) >= static_cast<Word>(width_of(op().result)); },
        true, "shift by the width or more", "shifts everything out");
  }

  /// Behind a branch on `a == 1`, a compiler puts 1 for a.
  void try_equality() {
    if (!op().name.starts_with("setp.eq.") && !op().name.starts_with("setp.ne.")) return;
    const std::span later(kernel_.statements.begin() + static_cast<long>(place_) + 1,
                          kernel_.statements.end());
    const auto is_read_later = [&](const Operand& compared) {
      return !compared.is_constant() &&
             any_of(later, [&](const Statement& other) { return reads(other, compared.variable); });
    };
    const bool steers = any_of(later, [&](auto& other) {
      return other.action == Action::open_if && reads(other, statement().target);
    });
    if (!steers || !any_of(statement().operands, is_read_later)) return;
    try_limit([&](int thread) { return operand(0, thread) == operand(1, thread); }, false,
              "equality of a branch misused", "finds its operands equal");
  }

  bool explains(const Lanes& values) const {
    Evaluator evaluator = before_;
    evaluator.assign(statement().target, values);
    for (size_t i = place_ + 1; i < kernel_.statements.size(); ++i) {
      if (!evaluator.step(kernel_.statements[i])) return false;
    }
    return mismatches(kernel_, got_, std::move(evaluator).results()).empty();
  }

  /// Notes it, if the statement's having these values gives the wrong results.
  void try_values(const std::optional<Lanes>& values, Mistake mistake, const std::string& what) {
    if (!values || has(tried_, *values)) return;
    tried_.push_back(*values);
    if (!explains(*values)) return;
    constexpr std::array verbs{"unsaturated", "", "confused", "lost", "folded", "off"};
    const std::string core = operation_kind(op()) + " " + verbs.at(static_cast<size_t>(mistake));
    const std::string from = neighbour_kind(kernel_, place_, true);
    const std::string into = neighbour_kind(kernel_, place_, false);
    // A common operation goes wrong in many ways, and only its neighbours tell those apart.
    const bool is_common = op().feature == Feature::integers || op().stem == "convert";
    Diagnosis diagnosis{
        core,
        fmt::format("The results are those that the kernel would give if {} {}.", subject(), what)};
    if (!into.empty()) diagnosis.aliases.push_back(core + " before " + into);
    // What is folded is so because of what feeds it. Other mistakes come with fusing what follows.
    if (!from.empty())
      diagnosis.aliases.insert(
          mistake == Mistake::folded ? diagnosis.aliases.begin() : diagnosis.aliases.end(),
          core + " after " + from);
    if (!diagnosis.aliases.empty()) diagnosis.cause = diagnosis.aliases[0];
    if (!is_common) diagnosis.aliases.push_back(core);
    diagnosis.is_telling =
        !is_common || (!is_filler(statement()) && mistake < Mistake::folded && op().result != pred);
    found_.emplace(std::pair{is_filler(statement()), mistake}, std::move(diagnosis));
  }

  void try_other_operations() {
    const auto try_as = [&](const Operation& other, Mistake mistake) {
      Statement changed = statement();
      changed.op = &other;
      try_values(before_.value_of(changed), mistake, "were " + other.name);
    };
    const Operation* wrapping = find_operation(replace_all(op().name, ".sat", ""));
    if (wrapping != nullptr && wrapping != &op() && same_storage(op(), *wrapping))
      try_as(*wrapping, Mistake::unsaturated);
    for (size_t i = 0; i < statement().operand_count(); ++i) {
      const Operand& given = statement().operands[i];
      if (!given.is_constant() && storage_of(op().slots[i].type) == storage_of(op().result))
        try_values(before_.value_of({Action::assign, 0, &copy_of(op().result), {given}}),
                   Mistake::lost, "were left out");
    }
    for (const Operation* variant : variants_of(op(), 6)) try_as(*variant, Mistake::confused);
  }

  void try_other_values() {
    const Type type = op().result;
    const Word all = low_bits(width_of(type));
    const auto changed = [&](const std::function<Word(Word)>& change) {
      Lanes values{};
      for (int thread = 0; thread < kernel_.threads; ++thread) {
        if (before_.active()[thread]) values[thread] = change(right_[thread]) & all;
      }
      return values;
    };
    std::vector<Word> constants{0, 1, all};
    for (size_t i = 0; i < statement().operand_count(); ++i) {
      if (statement().operands[i].is_constant())
        constants.push_back(statement().operands[i].constant & all);
    }
    for (const Word constant : constants) {
      try_values(changed([=](Word) { return constant; }), Mistake::folded,
                 "always gave " +
                     (is_plain(type) ? cpp_literal(constant, type) : std::to_string(constant)));
    }
    if (!is_integer(type)) return;
    try_values(changed([](Word value) { return value + 1; }), Mistake::off, "gave one too much");
    try_values(changed([](Word value) { return value - 1; }), Mistake::off, "gave one too little");
  }

  const Kernel& kernel_;
  const Results& got_;
  Strings names_;
  Threads wrong_;
  size_t place_ = 0;
  Evaluator before_;  ///< at that place
  Lanes right_{};
  std::vector<Lanes> tried_;
  std::multimap<std::pair<bool, Mistake>, Diagnosis> found_;
};

}  // namespace

std::vector<Diagnosis> diagnoses_of(const Kernel& kernel, const Results& got) {
  return Diagnoser(kernel, got).all();
}

std::string kinds_in(const Kernel& kernel) {
  if (!kernel.records.empty()) return "layout with " + traits_of(kernel.records);
  std::map<std::pair<bool, size_t>, std::string> by_rarity;
  bool branches = false;
  for (const Statement& statement : kernel.statements) {
    branches = branches || statement.action == Action::open_if;
    if (statement.action == Action::assign)
      by_rarity[{!is_filler(statement), statement.op->rank()}] = operation_kind(*statement.op);
    if (statement.array >= 0)
      by_rarity[{true, SIZE_MAX}] = kernel.arrays[statement.array].is_shared ? "shared" : "local";
  }
  Strings kinds;
  for (auto next = by_rarity.rbegin(); next != by_rarity.rend() && kinds.size() < 2; ++next) {
    if (next->first.first || kinds.empty()) add_once(kinds, next->second);
  }
  if (branches) std::erase(kinds, "compare");
  std::ranges::sort(kinds);
  if (branches) kinds.emplace_back("a branch");
  return kinds.empty() ? "a store" : join(kinds, " with ");
}

}  // namespace curepro::kernel
