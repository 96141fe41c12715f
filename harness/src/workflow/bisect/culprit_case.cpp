#include "workflow/bisect/culprit_case.hpp"

#include "compiler/nvcc_command.hpp"
#include "compiler/options.hpp"
#include "source/entry_point.hpp"
#include "util/os/scratch.hpp"
#include "util/shell.hpp"

namespace curepro {
namespace {

std::string short_path(const fs::path& path) {
  return is_inside(path, fs::current_path()) ? fs::relative(path) : path;
}

NvccCommand lasting_call(const SeenCompile& seen) {
  const std::string runs = real_path(scratch_root()) / "curepro-";
  // The folders of a run have gone, and a case brings its own toolkit.
  const Arguments lasting = Arguments(seen.arguments).without([&](const Argument& option) {
    return option.names_headers() && all_of(option.values, [&](const std::string& path) {
             return (seen.folder / path).native().starts_with(runs);
           });
  });
  return parse_nvcc_arguments(lasting.words(), seen.folder);
}

/// Those of the culprit, and the folders of headers and further macros that the others need.
Strings flags_for_a_case(const SeenCompile& seen, const std::vector<SeenCompile>& all) {
  NvccCommand call = lasting_call(seen);
  const auto macro_of = [](const Strings& option) {
    return option[0].starts_with("-D") ? option[0].substr(0, option[0].find('=')) : "";
  };
  for (const SeenCompile& other : all) {
    for (const Strings& option : lasting_call(other).options) {
      const auto sets_it = [&](const Strings& own) { return macro_of(own) == macro_of(option); };
      if (option[0] == "-I" || option[0] == "-isystem" ||
          (!macro_of(option).empty() && !any_of(call.options, sets_it)))
        add_once(call.options, option);
    }
  }
  Strings flags = call.flags();
  if (!call.arch.empty()) flags.push_back("-arch=" + call.arch);
  if (seen.failed) flags.push_back(output_kind(call.emit.value_or(Emit::object)).flags[0]);
  return flags;
}

}  // namespace

void offer_a_case(const CulpritFacts& facts, Culprits& result) {
  const auto is_generated = [&](const SeenCompile& seen) {
    return seen.is_gone() || facts.need_scratch.contains(seen.source);
  };
  const auto holds_main = [](const SeenCompile& seen) { return has_main(seen.source); };
  std::vector<SeenCompile> chosen;
  for (const size_t index : facts.culprits) chosen.push_back(facts.sources[index]);
  if (const SeenCompile* generated = first_where(chosen, is_generated)) {
    result.notes.push_back(fmt::format(
        "There is no command to make a case, since the build generates {}{}. Build in a folder "
        "that stays, and give that file to `curepro new`.",
        generated->is_gone() ? "" : "a header of ", generated->name));
    return;
  }
  const SeenCompile first = chosen[0];
  if (!first.failed && !any_of(facts.sources, is_generated) &&
      std::ranges::count_if(facts.sources, holds_main) == 1)
    chosen = facts.sources;
  Strings words{"curepro", "new", first.source.stem().string() + "-case"};
  for (const SeenCompile& seen : chosen) words.push_back(short_path(seen.source));
  if (!first.failed && !any_of(chosen, holds_main)) words.emplace_back("YOUR_MAIN.cu");
  if (!first.failed) words.emplace_back(facts.has_gpu ? "--gpu" : "--run");
  if (facts.hang_seconds > 0) append(words, {"--timeout", fmt::format("{}s", facts.hang_seconds)});
  words.emplace_back("--");
  append(words, flags_for_a_case(first, chosen));
  result.new_command = shell_join(words);
}

}  // namespace curepro
