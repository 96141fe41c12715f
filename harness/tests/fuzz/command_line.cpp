#include "compiler/flags.hpp"
#include "compiler/pasted_build.hpp"
#include "fuzz/fuzz.hpp"
#include "util/shell.hpp"

void curepro::fuzz_one(const std::string& input) {
  const auto words = unless_refused([&] { return shell_split(input); });
  if (!words) return;
  require_that(shell_split(shell_join(*words)) == *words);
  // An options file is read from the disk, and a wrapper is run: neither is for a fuzzer.
  for (const char* part : {"@", "opt", "wrapper", "mpi", "KOKKOS"}) {
    if (contains(join(*words, " "), part) || contains(input, part)) return;
  }
  if (const auto call = unless_refused([&] { return parse_nvcc_arguments(*words, "/no/such"); })) {
    require_that(reserved_flag_problem(call->flags()).empty());
    require_that(all_of(call->sources, &fs::path::is_absolute));
  }
  if (const auto lines = unless_refused([&] { return parse_build_lines(input, "/no/such"); }))
    require_that(lines->compiles.empty() || lines->compiles.size() == lines->sources.size());
}
