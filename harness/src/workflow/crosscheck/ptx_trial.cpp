#include "workflow/crosscheck/ptx_trial.hpp"

#include "binary/kernel_code.hpp"
#include "compiler/diagnostics.hpp"
#include "compiler/options.hpp"
#include "model/arch.hpp"
#include "util/os/process.hpp"
#include "util/os/scratch.hpp"

namespace curepro {
namespace {

/// Throws Error if ptxas refuses it.
void assemble_unit(const PtxUnit& unit, Strings arguments, const fs::path& output) {
  const std::string name = unit.file.filename();
  arguments.insert(arguments.begin(), unit.toolkit->parts.at("ptxas"));
  append(arguments, {"-w", name, "-o", output});
  const ProcessResult made = run_process(
      {.argv = arguments, .folder = unit.file.parent_path(), .limits = {.seconds = 1800}});
  if (made.ok()) return;
  const std::string line = replace_all(telling_line(made.output), "ptxas " + name + ", ", "");
  throw Error("the ptxas of {} does not take it: {}", unit.toolkit->name,
              line.empty() ? "it " + made.summary() : line);
}

/// A virtual architecture makes no code, but 12.4 to 12.8 do not know compute_90a.
Strings only_checking(const std::string& arch) {
  if (arch.ends_with('a')) return {"-c", "-O0", "-arch=" + arch};
  return {"-c", "-arch=" + replace_all(arch, "sm_", "compute_")};
}

Strings as_it_was_built(const PtxTrial& trial) {
  Strings arguments = trial.unit.flags;
  arguments.push_back("-arch=" + trial.unit.arch);
  for (const char* name : {"-c", "-lineinfo"}) {
    if (Arguments(trial.options, Reader::ptxas).has(name)) arguments.emplace_back(name);
  }
  return arguments;
}

}  // namespace

void try_ptx(const PtxTrial& trial, PtxStore& store) try {
  const PtxUnit& unit = trial.unit;
  std::string doubt = trial.doubt;
  if (!doubt.empty() && !trial.cubin.empty()) {
    const Scratch scratch;
    assemble_unit(unit, as_it_was_built(trial), scratch.path() / "again");
    if (same_machine_code(read_file(scratch.path() / "again"), read_file(trial.cubin))) doubt = "";
  } else if (!trial.target.empty()) {
    const Scratch scratch;
    const bool is_older = arch_number(trial.target) < arch_number(unit.arch);
    assemble_unit(unit, only_checking(is_older ? unit.arch : trial.target),
                  scratch.path() / "none");
  }
  store.add_unit(unit);
  store.add_problem(unit.input, doubt);
} catch (const Error& error) {
  store.add_problem(trial.unit.input, error.what());
}

}  // namespace curepro
