#include "workflow/audit/environment_audit.hpp"

#include "judge/detectors.hpp"
#include "judge/expectation.hpp"
#include "model/part.hpp"
#include "plan/applicability.hpp"
#include "toolchain/part_release.hpp"
#include "workflow/audit/findings.hpp"

namespace curepro {
namespace {

/// NVRTC and nvJitLink have a ptxas built in. NVRTC also has cicc's front end and optimiser, but
/// sets them up in its own way.
std::optional<Level> level_in(const Subject& row, const AuditedCompiler& audited) {
  const Case& owner = *row.owner;
  if ((owner.kind != Kind::compiler_bug && owner.kind != Kind::library_bug) ||
      row.variant->symptoms.empty())
    return std::nullopt;
  const Truth in_range = covers(Range(row.variant->affected_range()), {audited.cuda});
  if (in_range == Truth::no) return std::nullopt;
  const std::string& part = audited.compiler.part;
  const std::string deciding = deciding_part(owner);
  if (deciding == part || deciding == "ptxas")
    return in_range == Truth::yes ? Level::exposed : Level::possible;
  const bool has_share = has(owner.blame, part) || has(owner.blame, "ptxas") ||
                         (part == "nvrtc" && has(owner.blame, "cicc"));
  return has_share ? std::optional(Level::possible) : std::nullopt;
}

/// How much of "this compiler has the bug" was seen, and how much follows from the case's range.
std::string grounds_for(const Subject& row, const std::vector<const AuditedCompiler*>& compilers) {
  const std::string deciding = deciding_part(*row.owner);
  if (deciding.empty())
    return fmt::format("it lies in nvcc's {}, and was not tried with this compiler",
                       join(row.owner->blame, " and "));
  Strings measured;
  Strings predicted;
  Strings built_into;
  for (const AuditedCompiler* audited : compilers) {
    const std::vector<CudaVersion> releases = candidates_for(audited->cuda);
    const bool was_seen = all_of(releases, [&](const CudaVersion& version) {
      return expected(row, {.version = version}).basis == Basis::measured;
    });
    add_once(was_seen ? measured : predicted, audited->cuda.str());
    if (audited->compiler.part != deciding)
      add_once(built_into, part_title(audited->compiler.part));
  }
  Strings grounds;
  const Strings& archs = row.owner->measured_arch;
  if (!measured.empty())
    grounds.push_back(fmt::format("measured with the {} of CUDA {}{}", part_title(deciding),
                                  join(measured, ", "),
                                  archs.empty() ? "" : " on " + join(archs, " and ")));
  if (!predicted.empty())
    grounds.push_back("the case's range predicts it for " + join(predicted, ", "));
  if (!built_into.empty())
    grounds.push_back("that ptxas is built into " + join(built_into, " and "));
  return join(grounds, "; ");
}

class EnvironmentAuditor {
 public:
  EnvironmentAuditor(const PythonEnvironment& environment, const AuditRequest& request)
      : request_(request), audit_{environment.root} {
    const PythonCompilers compilers = compilers_in(environment);
    for (const PythonCompiler& compiler : compilers.found) {
      if (compiler.problem.empty()) take(compiler);
    }
    for (const PythonCompiler& compiler : compilers.found) {
      if (!compiler.problem.empty()) doubt(compiler.file, compiler.file, compiler.problem);
    }
    for (const auto& [name, reason] : compilers.gaps)
      doubt(name, name.starts_with('/') ? fs::path(name) : audit_.root, reason);
    if (request.cuda)
      audit_.report.warnings.push_back("each compiler is taken for that of CUDA " +
                                       request.cuda->str());
    if (audit_.report.files.empty())
      doubt(audit_.root, audit_.root, "it has no ptxas, NVRTC or nvJitLink");
  }

  EnvironmentAudit result(const Subjects& known) && {
    AuditFindings findings;
    std::map<const Variant*, std::vector<size_t>> holders;
    for (const Subject& row : known) holders[row.variant] = hold_against(row, findings);
    for (AuditFinding& finding : std::move(findings).sorted(known)) {
      finding.accepted = has(request_.accepted.rows, finding.row.name());
      const std::vector<size_t>& compilers = holders.at(finding.row.variant);
      for (const size_t index : compilers)
        audit_.report.files[index].has_bug |= finding.level != Level::possible && !finding.accepted;
      audit_.report.findings.push_back(finding);
      audit_.findings.push_back({std::move(finding), compilers});
    }
    return std::move(audit_);
  }

 private:
  void take(const PythonCompiler& compiler) {
    const Version cuda = request_.cuda.value_or(place_part(compiler.part, compiler.build).nvcc);
    audit_.compilers.push_back({compiler, compiler.part + "-" + compiler.build.str(), cuda});
    audit_.report.files.push_back(
        {.name = compiler.file, .path = compiler.file, .is_judged = true});
    for (const CompilerUse& use : compiler.uses) warn_if_swapped(use);
  }

  void warn_if_swapped(const CompilerUse& use) {
    const std::string variable = use.setting.substr(0, use.setting.find('='));
    const std::string value = variable.empty() ? "" : env_value(variable);
    if (value.empty() || (variable == "LD_PRELOAD" && !contains(value, "libnv"))) return;
    add_once(
        audit_.report.warnings,
        fmt::format("{} is set to {}, so a package may use another compiler than is listed here",
                    variable, value));
  }

  void doubt(const std::string& name, const fs::path& path, const std::string& problem) {
    const bool accepted = request_.accepted.covers(path);
    audit_.report.files.push_back(
        {.name = name, .path = path, .problem = problem, .accepted = accepted});
  }

  /// The compilers that have the row's bug most surely.
  std::vector<size_t> hold_against(const Subject& row, AuditFindings& findings) const {
    std::map<Level, std::vector<size_t>> by_level;
    for (size_t i = 0; i < audit_.compilers.size(); ++i) {
      if (const auto level = level_in(row, audit_.compilers[i])) by_level[*level].push_back(i);
    }
    if (by_level.empty()) return {};
    const auto& [level, indexes] = *by_level.rbegin();
    std::vector<const AuditedCompiler*> holders;
    for (const size_t index : indexes) holders.push_back(&audit_.compilers[index]);
    const std::string grounds = grounds_for(row, holders);
    for (const AuditedCompiler* holder : holders)
      findings.add(row,
                   {level, grounds, {holder->cuda}, holder->compiler.file, holder->compiler.file});
    return indexes;
  }

  const AuditRequest& request_;
  EnvironmentAudit audit_;  ///< its first files are its compilers, in the same order
};

}  // namespace

EnvironmentAudit audit_environment(const PythonEnvironment& environment,
                                   const AuditRequest& request, const Subjects& known) {
  return EnvironmentAuditor(environment, request).result(known);
}

}  // namespace curepro
