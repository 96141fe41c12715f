#include "workflow/bisect/culprit_case.hpp"

#include "compiler/flags.hpp"
#include "compiler/nvcc_command.hpp"
#include "source/entry_point.hpp"
#include "util/os/scratch.hpp"
#include "util/shell.hpp"

namespace curepro {
namespace {

Paths sources_of_a_program(const std::vector<SeenCompile>& sources, const Paths& culprits) {
  Paths all;
  for (const SeenCompile& seen : sources) all.push_back(seen.source);
  if (std::ranges::count_if(all, has_main) == 1) return all;
  Paths own = culprits;
  if (!any_of(culprits, has_main)) own.emplace_back("YOUR_MAIN.cu");
  return own;
}

std::string short_path(const fs::path& path) {
  return is_inside(path, fs::current_path()) ? fs::relative(path) : path;
}

}  // namespace

std::string command_for_a_case(const std::vector<SeenCompile>& sources, const Indexes& culprits,
                               bool has_gpu) {
  const SeenCompile& first = sources[culprits[0]];
  NvccCommand call = parse_nvcc_arguments(first.arguments, first.folder);
  std::erase_if(call.options, [](const Strings& option) {
    return is_include_option(option[0]) &&
           contains(option.back(), (scratch_root() / "curepro-").native());
  });
  Paths files;
  for (const size_t index : culprits) files.push_back(sources[index].source);
  Strings words{"curepro", "new", first.source.stem().string() + "-case"};
  for (const fs::path& file : first.failed ? files : sources_of_a_program(sources, files))
    words.push_back(short_path(file));
  if (!first.failed) words.emplace_back(has_gpu ? "--gpu" : "--run");
  words.emplace_back("--");
  append(words, call.flags());
  if (!call.arch.empty()) words.push_back("-arch=" + call.arch);
  if (first.failed) words.push_back(output_kind(call.emit.value_or(Emit::object)).flags[0]);
  return shell_join(words);
}

}  // namespace curepro
