#include "suite/lint.hpp"

#include "compiler/cuda_folders.hpp"
#include "compiler/flags.hpp"
#include "source/includes.hpp"
#include "toolchain/releases.hpp"
#include "util/lists.hpp"

namespace curepro {
namespace {

using Remarks = std::vector<Remark>;

/// Every known release and, outside the list, whatever the ranges name.
std::vector<CudaVersion> versions_to_try(const std::vector<const Range*>& ranges) {
  std::vector<CudaVersion> versions{{{1, 0, 50}, {0}}, {{999, 0, 50}, {0}}};
  const auto& releases = all_releases();
  for (const Release& release : releases) versions.insert(versions.end() - 2, release.version());
  for (const Range* range : ranges) {
    for (const Version& named : range->landmarks()) {
      const bool outside = releases.empty() || named.series() < releases.front().nvcc.series() ||
                           named.series() >= releases.back().nvcc.series();
      if (named.is_build()) versions.push_back(place_build(named));
      if (outside && !named.is_build())
        versions.push_back({{named.major, named.minor, 50}, {named.third.value_or(0)}});
    }
  }
  return versions;
}

std::optional<CudaVersion> common_version(const std::vector<const Range*>& ranges) {
  for (const CudaVersion& version : versions_to_try(ranges)) {
    if (all_of(ranges, [&](const Range* range) { return range->contains(version) == Truth::yes; }))
      return version;
  }
  return std::nullopt;
}

void lint_range(const Range& range, int line, Remarks& remarks) {
  for (const std::string& part : split(range.str(), "|")) {
    const Range alternative(part);
    if (!common_version({&alternative}))
      remarks.push_back({Severity::error, line,
                         fmt::format(R"(no CUDA version is in the range "{}")", trim(part))});
  }
}

bool is_unconditional(const Condition& when) {
  return when.archs.empty() && !when.host && !when.cccl && !when.kokkos;
}

void lint_symptoms(const Variant& variant, Remarks& remarks) {
  for (const Symptom& symptom : variant.symptoms) {
    lint_range(symptom.versions, symptom.line, remarks);
    for (const Symptom* earlier = variant.symptoms.data(); earlier != &symptom; ++earlier) {
      const auto shared = common_version({&earlier->versions, &symptom.versions});
      if (!shared || !is_unconditional(earlier->when) || !is_unconditional(symptom.when)) continue;
      remarks.push_back({Severity::error, symptom.line,
                         fmt::format("the ranges of {} and {} overlap, as in {}", earlier->name,
                                     symptom.name, shared->release())});
    }
  }
}

std::vector<const Strings*> flag_lists(const Build& build) {
  std::vector<const Strings*> lists{&build.flags, &build.extra_flags, &build.link_flags};
  for (const Source& source : build.sources) lists.push_back(&source.flags);
  for (const Link& link : build.links) lists.push_back(&link.flags);
  return lists;
}

void lint_flags(const Variant& variant, Remarks& remarks) {
  for (const Strings* flags : flag_lists(variant.build)) {
    for (const Argument& argument : Arguments(*flags)) {
      const std::string flag = join(argument.words, " ");
      const std::string& first = argument.words[0];
      std::string problem;
      if (first.starts_with('-') && first.find(' ') < first.find('='))
        problem = "is one argument; make it two";
      if (flag.find_first_of("$`") != std::string::npos)
        problem = "will be expanded by the shell that nvcc starts";
      const std::string text = fmt::format(R"(the flag "{}" {})", flag, problem);
      if (!problem.empty() && !any_of(remarks, [&](auto& remark) { return remark.text == text; }))
        remarks.push_back({Severity::warning, std::max(variant.line, 1), text});
    }
  }
}

}  // namespace

Strings outside_references(const Case& owner) {
  static const Pattern in_flag(R"(\A(?:-[\w-]+=)?(/.+))");
  Strings remarks;
  const auto look = [&](const std::string& path, const std::string& where) {
    if (path.starts_with('/') && !is_system_path(path))
      add_once(remarks,
               fmt::format("{} names {}, so the case works only where that is", where, path));
  };
  const auto look_at_flags = [&](const Build& build) {
    for (const Strings* flags : flag_lists(build)) {
      for (const Argument& flag : Arguments(*flags).with_forwarded()) {
        if (flag.means(Meaning::forward)) continue;
        const Strings& named = flag.row == nullptr ? flag.words : flag.values;
        for (const std::string& word : named) look(in_flag.capture(word), "a flag");
      }
    }
  };
  look_at_flags(owner.reproducer.build);
  for (const Variant& variant : owner.variants) look_at_flags(variant.build);
  for (const auto& [name, file] : owner.files) {
    for (const HeaderName& header : headers_named_in(file.content)) look(header.name, name);
  }
  return remarks;
}

std::vector<Remark> lint_case(const Case& owner) {
  Remarks remarks;
  for (const std::string& text : outside_references(owner))
    remarks.push_back({Severity::warning, 1, text});
  lint_symptoms(owner.reproducer, remarks);
  lint_flags(owner.reproducer, remarks);
  for (const Variant& variant : owner.variants) {
    lint_range(variant.versions, variant.line, remarks);
    lint_symptoms(variant, remarks);
    lint_flags(variant, remarks);
  }
  for (const Detector& detector : owner.detectors) lint_range(detector.versions, 1, remarks);
  for (const Skip& skip : owner.skips) lint_range(skip.versions, skip.line, remarks);
  if (owner.reproducer.symptoms.empty())
    remarks.push_back(
        {Severity::warning, 1, "there is no [[symptom]], so every toolchain has to be correct"});
  if (!any_of(owner.variants,
              [](const Variant& variant) { return variant.is_control() && variant.of.empty(); })) {
    remarks.push_back({Severity::warning, 1,
                       "there is no workaround or control, so a trivial kernel is the control"});
  }
  if (owner.readme.empty() || contains(owner.readme, "TODO"))
    remarks.push_back({Severity::warning, 1, "README.md is missing, or still has a TODO"});
  return remarks;
}

std::vector<Remark> lint_family(const Case& owner, const Subjects& known) {
  Strings others;
  for (const Subject& row : known) {
    if (row.owner->name != owner.name && !row.owner->family.empty())
      add_once(others, row.owner->family);
  }
  if (owner.family.empty() || others.empty() || has(others, owner.family)) return {};
  const std::string meant = nearest(owner.family, others);
  if (edit_distance(owner.family, meant) > 2) return {};
  const Strings lines = lines_of(owner.toml);
  const auto line =
      std::ranges::find_if(lines, [](auto& text) { return trim(text).starts_with("family"); });
  return {{Severity::warning, line == lines.end() ? 1 : static_cast<int>(line - lines.begin()) + 1,
           fmt::format("no other case has the family {}; did you mean {}?", owner.family, meant)}};
}

}  // namespace curepro
