#include "workflow/hunt/finding.hpp"

#include "judge/expectation.hpp"
#include "kernel/edits.hpp"

namespace curepro {
namespace {

HuntFinding* twin_of(HuntFindings& findings, const HuntFinding& finding) {
  return first_where(findings, [&](const HuntFinding& other) {
    if (other.kind != finding.kind || other.tool != finding.tool) return false;
    if (!other.known.empty() && !finding.known.empty()) return other.known == finding.known;
    // One that outlives the other has a cause of its own.
    if (!all_of(finding.targets, [&](auto& target) { return has(other.targets, target); }))
      return false;
    const Causes& these = finding.causes;
    const Causes& those = other.causes;
    if (has(these.all(), those.principal()) || has(those.all(), these.principal())) return true;
    // A known bug must not hide another that only looks like it.
    const bool are_told_apart =
        other.known != finding.known && !these.diagnosed.empty() && !those.diagnosed.empty();
    return these.outline == those.outline && !are_told_apart;
  });
}

}  // namespace

Strings Causes::all() const {
  Strings words = diagnosed;
  append(words, aliases);
  return words;
}

std::string HuntFinding::title() const {
  constexpr std::array verbs{"gives a wrong result", "crashes", "hangs",
                             "rejects a correct kernel"};
  return fmt::format("{} {}: {}", name_of(tool),
                     verbs.at(static_cast<size_t>(kind) - static_cast<size_t>(Fate::wrong_result)),
                     causes.principal());
}

std::string wrong_value_text(const Strings& inputs, const std::string& result,
                             const std::string& got, const std::string& want) {
  return fmt::format("{}{} is {}, and should be {}",
                     inputs.empty() ? "The value of " : "With " + join(inputs, ", ") + ", ", result,
                     got, want);
}

size_t merge_finding(HuntFindings& findings, HuntFinding finding) {
  HuntFinding* twin = twin_of(findings, finding);
  if (twin == nullptr) {
    finding.hits = std::max<size_t>(finding.hits, 1);
    findings.push_back(std::move(finding));
    return findings.size() - 1;
  }
  finding.hits = twin->hits += finding.hits;
  const auto standing = [](const HuntFinding& one) {
    return std::tuple{one.known.empty(), -std::ssize(one.targets), one.has_asm, one.complexity,
                      one.number};
  };
  if (standing(finding) < standing(*twin)) *twin = std::move(finding);
  return twin - findings.data();
}

std::optional<size_t> FindingList::count_explained(const std::string& target,
                                                   const Strings& diagnosed, size_t hits) {
  const std::lock_guard lock(mutex_);
  for (const std::string& cause : diagnosed) {
    for (auto [next, end] = by_cause_.equal_range(cause); next != end; ++next) {
      HuntFinding& finding = findings_[next->second];
      if (!has(finding.targets, target)) continue;
      finding.hits += hits;
      return next->second;
    }
  }
  return std::nullopt;
}

void FindingList::note_cause(const Causes& causes, size_t finding) {
  if (!causes.diagnosed.empty() && by_cause_.count(causes.principal()) < 8)
    by_cause_.emplace(causes.principal(), finding);
}

std::optional<size_t> FindingList::count_if_no_simpler(const HuntFinding& shrunk) {
  const std::lock_guard lock(mutex_);
  HuntFinding* twin = twin_of(findings_, shrunk);
  if (twin == nullptr) return std::nullopt;
  // Wrong results come too often to study one again for a smaller constant.
  const auto size = [&](const HuntFinding& one) {
    const bool is_frequent = one.kind == Fate::wrong_result;
    return std::tuple{one.has_asm,
                      is_frequent ? one.complexity / kernel::statement_complexity : one.complexity,
                      is_frequent ? 0 : one.number};
  };
  if (size(shrunk) < size(*twin) || (twin->known.empty() && !shrunk.known.empty()))
    return std::nullopt;
  twin->hits += shrunk.hits;
  note_cause(shrunk.causes, twin - findings_.data());
  return twin - findings_.data();
}

std::pair<size_t, bool> FindingList::add(const HuntFinding& finding) {
  const std::lock_guard lock(mutex_);
  const size_t before = findings_.size();
  const size_t place = merge_finding(findings_, finding);
  note_cause(finding.causes, place);
  return {place, place == before};
}

bool FindingList::wants_another(size_t finding, bool is_plain_cpp) {
  const std::lock_guard lock(mutex_);
  const HuntFinding& one = findings_.at(finding);
  const bool could_be_better =
      (one.has_asm && is_plain_cpp) || one.complexity > 7 * kernel::statement_complexity;
  return one.known.empty() && could_be_better && ++retries_[finding] <= 2;
}

HuntFindings FindingList::all() const {
  const std::lock_guard lock(mutex_);
  return findings_;
}

size_t FindingList::size() const {
  const std::lock_guard lock(mutex_);
  return findings_.size();
}

std::string look_up(HuntFinding& finding, const KnownCauses& suite, const std::string& detected) {
  std::string family;
  finding.known.clear();
  finding.relatives.clear();
  Strings causes = finding.causes.all();
  if (causes.empty()) causes.push_back(finding.causes.outline);
  for (const std::string& cause : causes) {
    for (const KnownCause& known : suite) {
      const bool has_cause = has(known.causes, cause) && has(known.blame, name_of(finding.tool));
      if (!has_cause && known.name != detected) continue;
      if (all_of(finding.targets, [&](auto& target) { return has(known.targets, target); })) {
        finding.known = known.name;
        finding.relatives.clear();
        return known.family;
      }
      add_once(finding.relatives, known.name);
      if (family.empty()) family = known.family;
    }
  }
  return family;
}

Setup setup_of(const HuntTarget& target) {
  return {.toolchain = target.toolkit().name,
          .version = target.toolkit().version,
          .host = target.toolchain.host.name(),
          .arch = target.arch};
}

KnownCauses known_causes(const Subjects& suite, const HuntTargets& targets) {
  KnownCauses known;
  for (const Subject& row : suite) {
    const Case& owner = *row.owner;
    KnownCause& entry = known.emplace_back(KnownCause{row.name(), owner.family, owner.blame});
    if (row.variant->role != Role::sibling) entry.causes = owner.hunt_causes;
    for (const HuntTarget& target : targets) {
      if (!expected(row, setup_of(target)).possible.empty())
        entry.targets.push_back(target.label());
    }
  }
  return known;
}

}  // namespace curepro
