#pragma once

#include "toolchain/python_compilers.hpp"
#include "workflow/audit/audit.hpp"

namespace curepro {

struct AuditedCompiler {
  PythonCompiler compiler;
  std::string name;  ///< as `toolchains add` would name it
  /// Whose bugs it is held against: its own release's, or those of the one that the user gave.
  Version cuda;
};

/// A known bug, and the compilers of an environment that have it.
struct EnvironmentFinding {
  AuditFinding finding;
  std::vector<size_t> compilers;
};

struct EnvironmentAudit {
  fs::path root;
  std::vector<AuditedCompiler> compilers;    ///< those whose build is known
  std::vector<EnvironmentFinding> findings;  ///< the sure ones first, and among those the worst
  /// Each compiler and each doubt counts as a file. Its findings are those above.
  AuditReport report;
};

/// Holds the `known` rows against the environment's compilers. It reads them, and runs none. The
/// request's paths are not used.
EnvironmentAudit audit_environment(const PythonEnvironment& environment,
                                   const AuditRequest& request, const Subjects& known);

}  // namespace curepro
