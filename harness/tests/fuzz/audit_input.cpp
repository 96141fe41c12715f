#include "fuzz/fuzz.hpp"
#include "util/os/scratch.hpp"
#include "workflow/audit/audit.hpp"

// Whatever a file holds, it is accounted for, and it passes only if something in it was judged.
void curepro::fuzz_one(const std::string& input) {
  static const Scratch scratch;
  const fs::path file = scratch.path() / "input";
  write_file(file, input);
  const AuditReport report = audit({{file}}, {}, {});
  require_that(report.coverage().total() > 0);
  for (const AuditedFile& part : report.files)
    require_that(part.is_judged || !part.problem.empty());
  if (report.coverage().status().code() == 0)
    require_that(!input.empty() && all_of(report.files, std::mem_fn(&AuditedFile::is_judged)));
}
