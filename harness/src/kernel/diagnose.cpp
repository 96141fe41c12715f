#include "kernel/diagnose.hpp"

#include <cmath>
#include <map>
#include <set>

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
std::string kind_of(const Operation& op) {
  static const std::map<std::string, std::string> alike{{"shl", "shift"},
                                                        {"shr", "shift"},
                                                        {"mul.wide", "mul"},
                                                        {"select", "compare"},
                                                        {"condition", "compare"},
                                                        {"not", "logic"},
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
std::string neighbour_stem(const Kernel& kernel, size_t place, bool before) {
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
  return rarest != nullptr ? kind_of(*rarest) : "";
}

bool has_branch(const Kernel& kernel) {
  return any_of(kernel.statements,
                [](const Statement& statement) { return statement.action == Action::open_if; });
}

class Diagnoser {
 public:
  Diagnoser(const Kernel& kernel, const Results& got)
      : kernel_(kernel), got_(got), names_(variable_names(kernel)), branches_(has_branch(kernel)) {
    for (const Mismatch& mismatch : mismatches(kernel, got, evaluate(kernel).value_or(got)))
      wrong_.set(mismatch.thread);
  }

  std::vector<Diagnosis> all() && {
    Evaluator evaluator(kernel_);
    for (place_ = 0; place_ < kernel_.statements.size(); ++place_) {
      const Statement& statement = kernel_.statements[place_];
      if (statement.action == Action::assign) {
        try_limits(evaluator, statement);
        try_mistakes(evaluator, statement);
      }
      evaluator.step(statement);
    }
    std::vector<Diagnosis> found;
    for (auto& [order, diagnosis] : found_) found.push_back(std::move(diagnosis));
    return found;
  }

 private:
  enum class Mistake { at_limit, confused, lost, folded, off };

  bool explains(const Evaluator& before, const Lanes& values) const {
    Evaluator evaluator = before;
    evaluator.assign(kernel_.statements[place_].target, values);
    for (size_t i = place_ + 1; i < kernel_.statements.size(); ++i) {
      if (!evaluator.step(kernel_.statements[i])) return false;
    }
    return mismatches(kernel_, got_, std::move(evaluator).results()).empty();
  }

  void note(Mistake mistake, const std::string& what) {
    const Statement& statement = kernel_.statements[place_];
    constexpr std::array verbs{"", "confused", "lost", "folded", "off"};
    const std::string from = neighbour_stem(kernel_, place_, true);
    const std::string into = neighbour_stem(kernel_, place_, false);
    // What is folded is so because of what feeds it. Other mistakes come with fusing what follows.
    const bool looks_back = !from.empty() && (mistake == Mistake::folded || into.empty());
    std::string cause = kind_of(*statement.op) + " " + verbs.at(static_cast<size_t>(mistake));
    if (looks_back || !into.empty()) cause += looks_back ? " after " + from : " before " + into;
    if (branches_) cause += " with a branch";
    found_.emplace(
        std::pair{is_filler(statement), mistake},
        Diagnosis{
            cause,
            fmt::format("The results are those that the kernel would give if the {} for {} {}.",
                        statement.op->name, names_[statement.target], what),
            !is_filler(statement) && mistake < Mistake::folded});
  }

  /// Notes it, if only threads in which the operation is at a limit go wrong, and not by chance.
  void note_limit(const Threads& at_limit, bool is_rare, const std::string& cause,
                  const std::string& what) {
    const double chance = std::pow(static_cast<double>(at_limit.count()) / kernel_.threads,
                                   static_cast<double>(wrong_.count()));
    if ((wrong_ & ~at_limit).any() || (chance > 0.02 && !is_rare)) return;
    const Statement& statement = kernel_.statements[place_];
    found_.emplace(
        std::pair{false, Mistake::at_limit},
        Diagnosis{cause, fmt::format("It goes wrong only where the {} for {} {}.",
                                     statement.op->name, names_[statement.target], what)});
  }

  void try_limits(Evaluator& before, const Statement& statement) {
    const Operation& op = *statement.op;
    const bool shifts = kind_of(op) == "shift";
    if (!shifts && op.stem != "add" && op.stem != "neg" && op.stem != "abs") return;
    const int width = width_of(op.result);
    Threads at_limit;
    for (int thread = 0; thread < kernel_.threads; ++thread) {
      const auto word = [&](size_t i) {
        const Operand& operand = statement.operands[i];
        return operand.is_constant() ? operand.constant : before.values(operand.variable)[thread];
      };
      Call with_sign{op, extended(word(0), width, true), extended(word(1), width, true)};
      const auto overflows = [&](Exact exact) { return exact != extended(exact, width, true); };
      at_limit[thread] =
          before.active()[thread] && (shifts ? word(1) > 255 : overflows(op.meaning(with_sign)));
    }
    if (shifts)
      return note_limit(at_limit, true, "shift by a huge amount", "shifts by more than 255");
    // A narrow value lives in a wider register, and so can escape its width whatever reads it.
    const std::string into = neighbour_stem(kernel_, place_, false);
    const bool is_any_reader = width < 32 && !into.ends_with(".sat");
    const std::string cause = fmt::format("{}{} lost", is_any_reader ? "narrow " : "",
                                          op.stem == "abs" ? "wrap-around of abs" : "wrap-around");
    note_limit(at_limit, op.slots.size() == 1,
               is_any_reader || into.empty() ? cause : cause + " before " + into, "wraps around");
  }

  void try_mistakes(Evaluator& before, const Statement& statement) {
    const Lanes right = before.value_of(statement).value_or(Lanes{});
    const Type type = statement.op->result;
    std::vector<Lanes> tried{right};
    const auto attempt = [&](const std::optional<Lanes>& values, Mistake mistake,
                             const std::string& what) {
      if (!values || has(tried, *values)) return;
      tried.push_back(*values);
      if (explains(before, *values)) note(mistake, what);
    };
    const auto changed = [&](const std::function<Word(Word)>& change) {
      Lanes values{};
      for (int thread = 0; thread < kernel_.threads; ++thread) {
        if (before.active()[thread])
          values[thread] = change(right[thread]) & low_bits(width_of(type));
      }
      return values;
    };
    std::vector<Word> constants{0, 1, low_bits(width_of(type))};
    for (size_t i = 0; i < statement.operand_count(); ++i) {
      const Operand& operand = statement.operands[i];
      if (storage_of(statement.op->slots[i].type) != storage_of(type)) continue;
      if (operand.is_constant()) constants.push_back(operand.constant);
      if (!operand.is_constant())
        attempt(before.value_of({Action::assign, 0, &copy_of(type), {operand}}), Mistake::lost,
                "were left out");
    }
    for (const Word constant : constants) {
      attempt(
          changed([=](Word) { return constant; }), Mistake::folded,
          "always gave " + (is_plain(type) ? cpp_literal(constant & low_bits(width_of(type)), type)
                                           : std::to_string(constant)));
    }
    for (const Operation* variant : variants_of(*statement.op, 6)) {
      Statement other = statement;
      other.op = variant;
      attempt(before.value_of(other), Mistake::confused, "were " + variant->name);
    }
    if (!is_integer(type)) return;
    attempt(changed([](Word value) { return value + 1; }), Mistake::off, "gave one too much");
    attempt(changed([](Word value) { return value - 1; }), Mistake::off, "gave one too little");
  }

  const Kernel& kernel_;
  const Results& got_;
  Strings names_;
  bool branches_;
  Threads wrong_;
  size_t place_ = 0;
  std::multimap<std::pair<bool, Mistake>, Diagnosis> found_;
};

}  // namespace

std::vector<Diagnosis> diagnoses_of(const Kernel& kernel, const Results& got) {
  return Diagnoser(kernel, got).all();
}

std::string outline_of(const Kernel& kernel) {
  if (!kernel.records.empty()) return "layout with " + join(traits_of(kernel.records), " and ");
  std::map<std::pair<bool, size_t>, std::string> by_rarity;
  for (const Statement& statement : kernel.statements) {
    if (statement.action == Action::assign)
      by_rarity[{!is_filler(statement), statement.op->rank()}] = kind_of(*statement.op);
    if (statement.array >= 0)
      by_rarity[{true, SIZE_MAX}] = kernel.arrays[statement.array].is_shared ? "shared" : "local";
  }
  Strings stems;
  for (auto next = by_rarity.rbegin(); next != by_rarity.rend() && stems.size() < 2; ++next) {
    if (next->first.first || stems.empty()) add_once(stems, next->second);
  }
  if (has_branch(kernel)) std::erase(stems, "compare");
  std::ranges::sort(stems);
  if (has_branch(kernel)) stems.emplace_back("a branch");
  return stems.empty() ? "a store" : join(stems, " with ");
}

}  // namespace curepro::kernel
