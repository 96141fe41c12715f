#include "workflow/hunt/finding.hpp"

#include "judge/expectation.hpp"

namespace curepro {
namespace {

/// A few of each language are shrunk, since one may give a plainer kernel or another cause.
constexpr int shrinks_for_each = 2;

HuntFinding* twin_of(HuntFindings& findings, const HuntFinding& finding) {
  return first_where(findings, [&](const HuntFinding& other) {
    if (other.kind != finding.kind || other.tool != finding.tool) return false;
    if (!other.known.empty() && !finding.known.empty()) return other.known == finding.known;
    // One that outlives the other has a cause of its own.
    const bool is_within =
        all_of(finding.targets, [&](auto& target) { return has(other.targets, target); });
    return is_within && other.causes.is_one_with(finding.causes);
  });
}

}  // namespace

bool Causes::is_one_with(const Causes& other) const {
  if (diagnosed.empty() || other.diagnosed.empty()) return outline == other.outline;
  return has(diagnosed, other.principal()) || has(other.diagnosed, principal());
}

std::string HuntFinding::title() const {
  constexpr std::array verbs{"gives a wrong result", "crashes", "hangs",
                             "rejects a correct kernel"};
  return fmt::format("{} {}: {}", name_of(tool),
                     verbs.at(static_cast<size_t>(kind) - static_cast<size_t>(Fate::wrong_result)),
                     causes.principal());
}

bool merge_finding(HuntFindings& findings, HuntFinding finding) {
  HuntFinding* twin = twin_of(findings, finding);
  if (twin == nullptr) {
    findings.push_back(std::move(finding));
    return true;
  }
  finding.hits = twin->hits += finding.hits;
  const auto standing = [](const HuntFinding& one) {
    return std::tuple{one.known.empty(), -std::ssize(one.targets), one.complexity, one.number};
  };
  if (standing(finding) < standing(*twin)) *twin = std::move(finding);
  return false;
}

bool FindingList::count_if_explained(const std::string& target, bool is_cpp,
                                     const Strings& diagnosed) {
  const std::lock_guard lock(mutex_);
  for (const std::string& cause : diagnosed) {
    const auto shrunk = shrunk_.find({cause, is_cpp});
    if (shrunk == shrunk_.end() || shrunk->second.count < shrinks_for_each) continue;
    HuntFinding& finding = findings_.at(shrunk->second.finding);
    if (!has(finding.targets, target)) continue;
    ++finding.hits;
    return true;
  }
  return false;
}

void FindingList::note_shrunk(const HuntFinding& shrunk, bool is_cpp) {
  Shrunk& count = shrunk_[{shrunk.causes.principal(), is_cpp}];
  count = {count.count + 1, static_cast<size_t>(twin_of(findings_, shrunk) - findings_.data())};
}

bool FindingList::count_if_no_simpler(const HuntFinding& shrunk, bool is_cpp) {
  const std::lock_guard lock(mutex_);
  HuntFinding* twin = twin_of(findings_, shrunk);
  if (twin == nullptr ||
      std::pair{shrunk.complexity, shrunk.number} < std::pair{twin->complexity, twin->number})
    return false;
  ++twin->hits;
  note_shrunk(shrunk, is_cpp);
  return true;
}

bool FindingList::add(const HuntFinding& finding, bool is_cpp) {
  const std::lock_guard lock(mutex_);
  const bool is_new = merge_finding(findings_, finding);
  if (twin_of(findings_, finding) != nullptr) note_shrunk(finding, is_cpp);
  return is_new;
}

HuntFindings FindingList::all() const {
  const std::lock_guard lock(mutex_);
  return findings_;
}

size_t FindingList::size() const {
  const std::lock_guard lock(mutex_);
  return findings_.size();
}

Setup setup_of(const Target& target) {
  return {.toolchain = target.toolkit().name,
          .version = target.toolkit().version,
          .host = target.toolchain.host.name(),
          .arch = target.arch};
}

KnownCauses known_causes(const Subjects& suite, const Targets& targets) {
  KnownCauses known;
  for (const Subject& row : suite) {
    const Case& owner = *row.owner;
    KnownCause& entry = known.emplace_back(KnownCause{row.name(), owner.family, owner.blame});
    if (row.variant->role != Role::sibling) entry.causes = owner.hunt_causes;
    entry.is_of_build = row.variant->impact == Impact::build_failure;
    for (const Target& target : targets) {
      if (!expected(row, setup_of(target)).possible.empty())
        entry.targets.push_back(target.label());
    }
  }
  return known;
}

}  // namespace curepro
