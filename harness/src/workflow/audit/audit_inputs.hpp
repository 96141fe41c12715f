#pragma once

#include "binary/compiled_file.hpp"
#include "compiler/build_log.hpp"
#include "util/notify.hpp"
#include "workflow/audit/report.hpp"

namespace curepro {

/// One file that was given or found, as far as it could be read.
struct AuditInput {
  AuditedFile file;
  std::vector<Version> toolkits;  ///< builds, releases or series
  size_t first_binary = 0;        ///< its own among AuditInputs::binaries
  size_t binary_count = 0;
  std::vector<CudaCall> calls;  ///< of a compile database
  std::optional<BuildLog> log;
};

struct AuditInputs {
  std::vector<AuditInput> inputs;
  std::vector<CompiledFile> binaries;
  size_t without_cuda = 0;
};

/// Reads binaries, wheels, compile databases, logs and folders of those; "-" is a log on standard
/// input. It never runs or loads any. Throws Error only for a path that is not there.
AuditInputs read_audit_inputs(const Strings& paths, const SymbolFilter& wanted,
                              const Notify& notify);

}  // namespace curepro
