#include "workflow/audit/audit.hpp"

#include <span>

#include "judge/detectors.hpp"
#include "judge/known_cases.hpp"
#include "suite/topics.hpp"
#include "toolchain/releases.hpp"
#include "workflow/audit/audit_inputs.hpp"
#include "workflow/audit/checks.hpp"

namespace curepro {
namespace {

using Versions = std::vector<Version>;

Strings toolkit_names(Versions toolkits) {
  std::ranges::sort(toolkits);
  Strings names;
  for (const Version& toolkit : toolkits) {
    // Cubins of one build may tell its number for one architecture, and its series for another.
    if (toolkit.third ||
        !any_of(toolkits, [&](auto& other) { return other.third && other.series() == toolkit; }))
      add_once(names, toolkit.str());
  }
  return names;
}

std::optional<std::string> first_release_without(const Variant& row, const Versions& toolkits) {
  const Range range(row.affected_range());
  Version since;
  for (const Version& toolkit : toolkits) {
    if (covers(range, {toolkit}) != Truth::no) since = std::max(since, toolkit);
  }
  const Version start = candidates_for(since).front().nvcc;
  bool has_come = false;
  for (const CudaVersion& version : all_versions()) {
    const bool is_affected = range.contains(version) != Truth::no;
    if (has_come && !is_affected) return version.release();
    has_come = has_come || (is_affected && version.nvcc >= start);
  }
  return std::nullopt;
}

std::string matching_symbol(const Pattern& pattern, const CompiledFile& file) {
  const std::string name = leading_name(pattern.source());
  for (const Symbol& symbol : file.symbols) {
    if (!contains(symbol.name, name)) continue;
    if (std::string text = demangled(symbol.name); pattern.found_in(text))
      return shorten(text, 400);
  }
  return "";
}

class Auditor {
 public:
  Auditor(AuditInputs read, const std::optional<Version>& cuda) : read_(std::move(read)) {
    for (AuditInput& input : read_.inputs) {
      input.file.toolkits = toolkit_names(input.toolkits);
      for (const Version& toolkit : input.toolkits) add_once(all_toolkits_, toolkit);
    }
    warn_of_mixes();
    if (cuda) all_toolkits_ = {*cuda};
    for (AuditInput& input : read_.inputs) {
      if (cuda || (input.toolkits.empty() && toolkit_names(all_toolkits_).size() == 1))
        input.toolkits = all_toolkits_;
      for (const CompiledFile& binary : binaries_of(input)) input_of_[binary.name] = &input;
    }
  }

  void apply(const Subject& row, const Detector& detector) {
    for (AuditInput& input : read_.inputs) {
      if (covers(detector.versions, input.toolkits) == Truth::no) continue;
      if (detector.reads_logs()) continue;
      if (detector.check == Check::thrust_architectures) {
        if (const auto hazard = thrust_hazard(input.calls, point_of(input.toolkits), sources_))
          add_trigger(row, detector, input, *hazard);
      } else if (detector.check == Check::none) {
        apply_patterns(row, detector, input);
      }
    }
    if (detector.check != Check::none && !detector.reads_logs()) apply_check(row, detector);
  }

  void add_if_version_fits(const Subject& row) {
    if (row.owner->kind == Kind::misuse || row.variant->symptoms.empty() || all_toolkits_.empty() ||
        covers(Range(row.variant->affected_range()), all_toolkits_) == Truth::no ||
        any_of(report_.findings, [&](auto& found) { return found.row.variant == row.variant; }))
      return;
    add(row, Level::possible, all_toolkits_, {{}, "only the version fits"});
  }

  AuditReport report() && {
    for (AuditInput& input : read_.inputs) {
      const bool needs_toolkit = !input.log && (!input.calls.empty() || !input.file.archs.empty());
      if (input.toolkits.empty() && needs_toolkit) doubt_toolkit(input);
      report_.files.push_back(std::move(input.file));
    }
    report_.without_cuda = read_.without_cuda;
    std::ranges::stable_sort(report_.findings, {}, [](const AuditFinding& found) {
      return std::tuple(found.level == Level::possible, found.files.empty(),
                        impact_rank(found.row.variant->impact), found.level != Level::seen);
    });
    return std::move(report_);
  }

  void explain_logs(const Subjects& known) {
    for (AuditInput& input : read_.inputs) {
      if (!input.log) continue;
      const Explanation found = explain(known, *input.log, input.toolkits);
      for (const CaseMatch& match : found.matches)
        add(match.row, match.sureness == Sureness::seen ? Level::seen : Level::possible,
            input.toolkits, {{input.file.name}, match.detail()});
      if (found.needs_toolkit()) doubt_toolkit(input);
      if (found.unexplained && input.file.problem.empty())
        input.file.problem = "no known case explains: " + found.unexplained->text();
    }
  }

 private:
  std::span<const CompiledFile> binaries_of(const AuditInput& input) const {
    return std::span(read_.binaries).subspan(input.first_binary, input.binary_count);
  }

  static void doubt_toolkit(AuditInput& input) {
    if (input.file.problem.empty())
      input.file.problem = "it does not tell which release built it; name that with --cuda";
  }

  void warn_of_mixes() {
    Versions sure;
    std::set<std::set<std::string>> archs;
    for (const CompiledFile& binary : read_.binaries) {
      for (const DeviceUnit& unit : binary.units) {
        if (unit.toolkits.size() == 1) add_once(sure, *unit.toolkits.begin());
        if (unit.has_code && !unit.archs.empty()) archs.insert(arch_numbers(unit));
      }
    }
    for (const AuditInput& input : read_.inputs)
      append(sure, input.binary_count == 0 ? input.toolkits : Versions{});
    if (const Strings names = toolkit_names(sure); names.size() > 1)
      report_.warnings.push_back("it is a mix of toolkits: " + join(names, ", "));
    Strings lists;
    for (const auto& list : archs) lists.push_back(fmt::format("{}", fmt::join(list, " ")));
    if (lists.size() > 1)
      report_.warnings.push_back("its units are built for a mix of architectures: " +
                                 shorten(join(lists, "; "), 300));
  }

  void add(const Subject& row, Level level, const Versions& toolkits, const Hazard& hazard) {
    AuditFinding* known = first_where(
        report_.findings, [&](auto& found) { return found.row.variant == row.variant; });
    if (known == nullptr) known = &report_.findings.emplace_back(AuditFinding{row});
    const bool is_surer =
        known->level != level && (level == Level::seen || known->level == Level::possible);
    if (is_surer || known->detail.empty())
      *known = {row,
                level,
                {},
                hazard.why,
                join(toolkit_names(toolkits), ", "),
                first_release_without(*row.variant, toolkits)};
    if (level == Level::possible && known->level != level) return;
    for (const std::string& file : hazard.files) add_once(known->files, file);
  }

  void add_trigger(const Subject& row, const Detector& detector, AuditInput& input, Hazard hazard) {
    const Truth covered = covers(detector.versions, input.toolkits);
    if (covered == Truth::no) return;
    if (detector.is_weak) hazard.why += " (much code like this is not hit)";
    const bool is_sure = !detector.is_weak && !hazard.is_doubtful;
    if (covered == Truth::unknown && is_sure) doubt_toolkit(input);
    add(row, covered == Truth::yes && is_sure ? Level::exposed : Level::possible, input.toolkits,
        hazard);
  }

  void apply_patterns(const Subject& row, const Detector& detector, AuditInput& input) {
    for (const CudaCall& call :
         detector.symbols.empty() ? std::span(input.calls) : std::span<CudaCall>()) {
      const Match match = match_call(detector, call, point_of(input.toolkits), sources_);
      if (match.truth == Truth::yes) add_trigger(row, detector, input, {{call.source}, match.why});
    }
    for (const CompiledFile& binary :
         detector.symbols.empty() ? std::span<CompiledFile>() : binaries_of(input)) {
      const bool has_arch = detector.archs.empty() || any_of(binary.units, [&](auto& unit) {
                              return any_of(detector.archs, [&](auto& arch) {
                                return arch_numbers(unit).contains(arch);
                              });
                            });
      if (has_arch && has_symbols(detector, binary))
        add_trigger(row, detector, input,
                    {{binary.name}, matching_symbol(detector.symbols[0], binary)});
    }
  }

  static bool has_symbols(const Detector& detector, const CompiledFile& binary) {
    return all_of(detector.symbols,
                  [&](auto& pattern) { return !matching_symbol(pattern, binary).empty(); });
  }

  void apply_check(const Subject& row, const Detector& detector) {
    for (const auto& program : programs_among(read_.binaries)) {
      const auto hazard =
          detector.check == Check::lambda_helpers ? lambda_hazard(program) : thrust_hazard(program);
      const auto shows_symbols = [&](const CompiledFile* file) {
        return has(hazard->files, file->name) && has_symbols(detector, *file);
      };
      if (hazard && any_of(program, shows_symbols))
        add_trigger(row, detector, *input_of_.at(hazard->files[0]), *hazard);
    }
  }

  AuditInputs read_;
  Versions all_toolkits_;
  std::map<std::string, AuditInput*> input_of_;  ///< by a binary's name
  SourceReader sources_;
  AuditReport report_;
};

}  // namespace

AuditReport audit(const Strings& paths, const std::optional<Version>& cuda, const Subjects& known,
                  const Notify& notify) {
  Strings names;
  for (const Subject& row : known) {
    for (const Detector& detector : row.owner->detectors) {
      for (const Pattern& pattern : detector.symbols)
        add_once(names, leading_name(pattern.source()));
    }
  }
  // Most symbols are never demangled: a mangled name has each of its parts behind its length.
  Strings mangled{R"(\b\B)"};
  for (const std::string& name : names)
    mangled.push_back(fmt::format(R"({0}{1}|\A{1}\z)", name.size(), name));
  const Pattern named(join(mangled, "|"));
  Auditor auditor(
      read_audit_inputs(
          paths,
          [&](std::string_view symbol) { return is_of_lambda(symbol) || named.found_in(symbol); },
          notify),
      cuda);
  for (const Subject& row : known) {
    for (const Detector* detector : detectors_of(row)) auditor.apply(row, *detector);
  }
  auditor.explain_logs(known);
  for (const Subject& row : known) auditor.add_if_version_fits(row);
  return std::move(auditor).report();
}

}  // namespace curepro
