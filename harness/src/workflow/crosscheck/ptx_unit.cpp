#include "workflow/crosscheck/ptx_unit.hpp"

#include "compiler/options.hpp"
#include "util/error.hpp"
#include "util/lists.hpp"

namespace curepro {

Strings flags_for_slices(const Strings& ptxas_options) {
  const Arguments given(ptxas_options, Reader::ptxas);
  if (given.has(Meaning::options_file))
    throw Error("some options of its ptxas are in the file {}", given.value("-optf"));
  const auto is_left_out = [](const Argument& one) {
    constexpr std::array others{"-O",        "-m",        "-m64",   "-e",   "-maxntid",
                                "-sanitize", "-lineinfo", "-c",     "-ewp", "-astoolspatch",
                                "-v",        "-w",        "-Werror"};
    return one.row != nullptr && (has(others, one.row->name) ||
                                  !(one.means(Meaning::setting) || one.means(Meaning::input)));
  };
  Strings flags = given.without(is_left_out).words();
  // In one spelling, so that like builds share their slices.
  if (given.has("-O") && given.value("-O") != "3") flags.push_back("-O" + given.value("-O"));
  return flags;
}

}  // namespace curepro
