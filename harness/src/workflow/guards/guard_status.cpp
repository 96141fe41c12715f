#include "workflow/guards/guard_status.hpp"

#include <fmt/format.h>

#include <set>

#include "util/lists.hpp"

namespace curepro {
namespace {

enum class Builder { nvcc, another };

Facts facts_at(size_t moment, Builder builder) {
  const Facts& facts = timeline()[moment].facts;
  return builder == Builder::nvcc ? facts : facts.with(Fact::is_nvcc, Span::exactly(0));
}

/// What is left of a condition once the release is known. Since no operand is taken for another,
/// two releases give it the same meaning exactly if they leave the same.
struct Remainder {
  Truth truth = Truth::unknown;
  std::vector<const Expression*> open;  ///< the operands of &&, || and ! that still decide

  bool is_certain() const {
    return !any_of(open, [](const Expression* operand) { return operand->uses_version(); });
  }
  bool operator<(const Remainder& other) const {
    return truth != other.truth ? truth < other.truth : open < other.open;
  }
};

Remainder remainder_at(const Expression& test, const Facts& facts) {
  if (!test.is_logical()) {
    // A project's own switch may be set otherwise tomorrow, so it never makes a guard dead.
    const bool is_switch = !test.uses(Fact::cuda_major, Fact::uses_cuda);
    const Truth truth = is_switch ? Truth::unknown : test.truth(facts);
    return truth == Truth::unknown ? Remainder{truth, {&test}} : Remainder{truth};
  }
  Remainder first = remainder_at(test.operands[0], facts);
  if (test.token == "!") {
    if (first.open.empty()) first.truth = first.truth == Truth::yes ? Truth::no : Truth::yes;
    return first;
  }
  const Truth deciding = test.token == "||" ? Truth::yes : Truth::no;
  if (first.truth == deciding) return first;
  Remainder second = remainder_at(test.operands[1], facts);
  if (second.truth == deciding || first.open.empty()) return second;
  append(first.open, second.open);
  return first;
}

std::string doubt_about(const Moment& moment) {
  if (moment.is_future) return "a release to come may change its answer";
  return fmt::format("its answer for CUDA {} is not known", moment.version.release());
}

/// Sets the status from the `moments`, of which there is at least one.
void judge_over(const Expression& condition, const Moments& moments, Builder builder,
                Guard& guard) {
  std::set<Remainder> certain;
  size_t certain_so_far = 0;
  std::optional<size_t> doubted;
  for (size_t i = 0; i < moments.size(); ++i) {
    if (!moments[i]) continue;
    Remainder remainder = remainder_at(condition, facts_at(i, builder));
    if (remainder.is_certain()) {
      certain.insert(std::move(remainder));
    } else if (!doubted) {
      doubted = i;
    }
    if (!timeline()[i].is_future) certain_so_far = certain.size();
  }
  if (certain.size() > 1) {
    guard.status = GuardStatus::live;
    if (certain_so_far == 1 && !doubted) guard.detail = "only a release to come changes its answer";
  } else if (doubted) {
    guard.detail = certain.empty() ? "it compares a version with something that is not known"
                                   : doubt_about(timeline()[*doubted]);
  } else {
    guard.version_is_moot = true;
    const Truth truth = certain.begin()->truth;
    if (truth == Truth::unknown) guard.detail = "only its other conditions decide";
    if (truth == Truth::yes) guard.status = GuardStatus::always;
    if (truth == Truth::no) guard.status = GuardStatus::never;
  }
}

Moments in_both(Moments moments, const Moments& others) {
  for (size_t i = 0; i < moments.size(); ++i) moments[i] = moments[i] && others[i];
  return moments;
}

/// A guard that nvcc never asks about the version may still be live for clang or a host compiler.
void judge_status(const Expression& condition, const Reach& reach, const Moments& supported,
                  Guard& guard) {
  const Moments by_nvcc = in_both(reach.by_nvcc, supported);
  const Moments by_others = in_both(reach.by_others, supported);
  Guard for_others = guard;
  if (has(by_nvcc, true)) {
    judge_over(condition, by_nvcc, Builder::nvcc, guard);
    if (guard.version_is_moot && has(by_others, true))
      judge_over(condition, by_others, Builder::another, for_others);
    if (for_others.status == GuardStatus::live) {
      guard = for_others;
      guard.detail = "its answer changes only for a compiler other than nvcc";
    } else if (for_others.version_is_moot && for_others.status != guard.status &&
               guard.detail.empty()) {
      guard.detail = "other compilers may take the other branch, so keep a test for nvcc";
    }
  } else if (has(by_others, true)) {
    judge_over(condition, by_others, Builder::another, guard);
    guard.detail = "only a compiler other than nvcc reaches it";
    // It is what that compiler takes, and so has to stay.
    if (guard.status == GuardStatus::always && condition.uses(Fact::is_nvcc))
      guard.make_unknown(guard.detail);
  } else {
    guard.status = GuardStatus::never;
    guard.version_is_moot = true;
    guard.detail = "no supported release reaches it";
  }
}

/// Where the version lets it be true or, if other macros can always make it so, where the version
/// alone does.
std::optional<std::string> range_of_condition(const Expression& condition, const Expression& test) {
  const auto ever = [](const Expression& part, Truth truth) {
    return any_of(timeline(), [&](const Moment& moment) {
      return !moment.is_future && remainder_at(part, moment.facts).truth == truth;
    });
  };
  if (!ever(test, Truth::yes) && !ever(test, Truth::no)) return std::nullopt;
  const bool can_forbid = ever(condition, Truth::no);
  return range_where([&](const Moment& moment) {
    const Truth truth = test.truth(moment.facts);
    if (!can_forbid || truth == Truth::unknown) return truth;
    return remainder_at(condition, moment.facts).truth == Truth::no ? Truth::no : Truth::yes;
  });
}

}  // namespace

std::pair<Reach, Reach> Reach::split_by(const Expression& condition) const {
  std::pair parts(*this, *this);
  const bool asks_compiler = condition.uses(Fact::is_nvcc);
  for (size_t i = 0; i < by_nvcc.size(); ++i) {
    const Truth for_nvcc = remainder_at(condition, facts_at(i, Builder::nvcc)).truth;
    const Truth for_others =
        asks_compiler ? remainder_at(condition, facts_at(i, Builder::another)).truth : for_nvcc;
    if (for_nvcc == Truth::no) parts.first.by_nvcc[i] = false;
    if (for_nvcc == Truth::yes) parts.second.by_nvcc[i] = false;
    if (for_others == Truth::no) parts.first.by_others[i] = false;
    if (for_others == Truth::yes) parts.second.by_others[i] = false;
  }
  return parts;
}

Expression version_part(const Expression& condition) {
  if (!condition.is_logical()) return condition;
  Expression kept{condition.token};
  for (const Expression& operand : condition.operands) {
    if (operand.uses_version()) kept.operands.push_back(version_part(operand));
  }
  return kept.operands.size() == condition.operands.size() ? kept : kept.operands[0];
}

void judge_guard(const Expression& condition, const Reach& reach, const Moments& supported,
                 Notation notation, Guard& guard) {
  const Expression test = version_part(condition);
  guard.holds_for = range_of_condition(condition, test);
  guard.detail = mistake_in(test, reach.by_nvcc, notation);
  if (guard.detail.empty()) {
    judge_status(condition, reach, supported, guard);
  } else {
    guard.status = GuardStatus::miswritten;
  }
}

}  // namespace curepro
