#include "workflow/bisect/split_nvcc.hpp"

#include <unistd.h>

#include <iostream>

#include "execute/use_recorder.hpp"
#include "util/hash.hpp"
#include "util/json.hpp"
#include "util/os/scratch.hpp"
#include "util/shell.hpp"

namespace curepro {
namespace {

/// Whether the call compiles sources of the project's, and not a test of CMake's.
bool compiles_own_sources(const Arguments& call) {
  const Strings sources = call.sources();
  return !sources.empty() && !call.only_asks() && all_of(sources, [](const std::string& source) {
    return is_file(source) && !is_probe_of_cmake(fs::absolute(source));
  });
}

/// The call with no input but that one.
Arguments for_one_source(const Arguments& call, const std::string& source) {
  const Strings sources = call.sources();
  return call.without([&](const Argument& argument) {
    const std::string& word = argument.words[0];
    return argument.is_operand() && word != source && (has(sources, word) || is_binary_name(word));
  });
}

class SplitCall {
 public:
  explicit SplitCall(fs::path work)
      : work_(std::move(work)), plan_(parse_json(read_file(work_ / "plan"))) {}

  int run(const Strings& given) const {
    const Arguments call(with_options_files(given, fs::current_path()));
    if (!compiles_own_sources(call))
      become(plan_.at("linker").get<std::string>() + "/bin/nvcc", given);
    if (is_linked(call.emit().value_or(Emit::program))) return compile_and_link(call);
    for (const std::string& source : call.sources()) {
      if (const int status = compile(source, for_one_source(call, source))) return status;
    }
    return 0;
  }

 private:
  int compile_and_link(const Arguments& call) const {
    const Scratch objects;
    Strings link =
        call.without([](const Argument& option) { return option.means(Meaning::language); })
            .words();
    const Arguments shared = call.without([](const Argument& option) {
      return option.means(Meaning::stage) || option.means(Meaning::run) ||
             option.means(Meaning::output);
    });
    for (size_t count = 0; const std::string& source : call.sources()) {
      const std::string object = objects.path() / fmt::format("{}.o", ++count);
      Strings own = for_one_source(shared, source).words();
      append(own, {"-c", "-o", object});
      if (const int status = compile(source, Arguments(own))) return status;
      std::ranges::replace(link, source, object);
    }
    const ProcessResult linked = start_nvcc("linker", link);
    std::cerr << linked.output;
    return status_of(linked);
  }

  static int status_of(const ProcessResult& ended) {
    return ended.exit.value_or(128 + ended.signal.value_or(0));
  }

  /// The build has taken paths from the toolkit that it sees, and they have to be the side's.
  ProcessResult start_nvcc(const std::string& side, Strings words) const {
    const std::string home = plan_.at(side);
    const auto redirect = [&](std::string& text) {
      const std::string inside_home = home + "/";
      for (const fs::path& seen : {fs::path(plan_.at("linker").get<std::string>()), work_ / "cuda"})
        text = replace_all(std::move(text), fmt::format("{}/", seen.native()), inside_home);
    };
    Environment variables = current_environment();
    for (auto& [name, value] : variables) redirect(value);
    std::ranges::for_each(words, redirect);
    words.insert(words.begin(), home + "/bin/nvcc");
    return run_process({.argv = words, .environment = variables, .limits = {.output = 16 * MiB}});
  }

  std::string in_any_run(const std::string& text) const {
    return without_run_folder(text, work_ / "run");
  }

  int compile(const fs::path& source, const Arguments& call) const {
    const std::string name = in_any_run(real_path(source));
    const std::string side = has(plan_.at("bad_sources"), name) ? "bad" : "good";
    Strings flags = shell_split(env_value("NVCC_PREPEND_FLAGS"));
    append(flags, call.without([](auto& option) { return option.means(Meaning::output); }).words());
    append(flags, shell_split(env_value("NVCC_APPEND_FLAGS")));
    const auto note = [&](bool failed) {
      write_atomically(work_ / "seen" / short_hash(name + in_any_run(shell_join(flags))),
                       to_text({name, real_path(source), fs::current_path(), flags, failed}));
    };
    note(true);
    const fs::path output = output_of(call, source);
    fs::path list = call.value("-MF");
    if (list.empty() && call.has(Meaning::dependencies))
      list = fs::path(output).replace_extension(".d");
    const std::string line = in_any_run(fs::current_path().string() + " " + shell_join(flags));
    const fs::path kept =
        work_ / "objects" / Hasher().fields({side, line, hash_file(source)}).finish();
    int status = 0;
    if (plan_.at("reuses") == true && is_folder(kept)) {
      status = std::stoi(read_file(kept / "status"));
      std::cerr << read_file(kept / "messages");
      if (is_file(kept / "output")) write_file(output, read_file(kept / "output"));
      if (is_file(kept / "list")) write_file(list, read_file(kept / "list"));
    } else {
      const ProcessResult ended = start_nvcc(side, call.words());
      status = status_of(ended);
      std::cerr << ended.output;
      keep(kept, ended, output, list);
    }
    note(status != 0);
    return status;
  }

  static void keep(const fs::path& kept, const ProcessResult& ended, const fs::path& output,
                   const fs::path& list) {
    Files files{{"status", {std::to_string(status_of(ended))}}, {"messages", {ended.output}}};
    if (ended.ok() && is_file(output)) files["output"] = {read_file(output)};
    if (ended.ok() && is_file(list)) files["list"] = {read_file(list)};
    try {
      write_folder_atomically(kept, files);
    } catch (const Error&) {
      if (!is_folder(kept)) throw;  // else another run or job has made the same
    }
  }

  fs::path work_;
  Json plan_;
};

}  // namespace

void become(const fs::path& program, Strings words) {
  words.insert(words.begin(), program);
  std::vector<char*> argv;
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  execv(argv[0], argv.data());
  throw Error("cannot start {}: {}", words[0], errno_text());
}

bool is_probe_of_cmake(const fs::path& source) {
  static const Pattern probe(
      "/CMakeFiles/(?:CMake(?:Scratch|Tmp)|.*CompilerId)|/CMakeCUDACompiler");
  return probe.found_in(source.native());
}

std::string without_run_folder(const std::string& text, const fs::path& run) {
  const Pattern temporary(escape_pattern((run / command_tmp).native()) + R"(/[^/\s]+)");
  return replace_all(temporary.replace(text, "$TMPDIR/*"), (run / command_scratch).native(),
                     "$CUREPRO_SCRATCH");
}

SplitNvcc::SplitNvcc(const fs::path& work, fs::path linker, fs::path good, fs::path bad)
    : work_(real_path(work)),
      linker_(std::move(linker)),
      good_(std::move(good)),
      bad_(std::move(bad)) {
  write_file(home() / "bin/nvcc",
             fmt::format("#!/bin/sh\nexec {} -- \"$@\"\n",
                         shell_join({own_executable(), std::string(split_nvcc_command), work_})),
             FileMode::executable);
  for (const fs::path part : {"bin", "."}) {
    for (const fs::path& entry : list_folder(linker_ / part)) {
      if (!fs::exists(home() / part / entry.filename()))
        make_link(entry, home() / part / entry.filename());
    }
  }
}

void SplitNvcc::prepare(const SplitPlan& plan) const {
  for (const fs::path& folder : {scratch(), work_ / "seen"}) {
    remove_tree(folder);
    make_folders(folder);
  }
  write_file(work_ / "plan", to_text({{"linker", linker_},
                                      {"good", good_},
                                      {"bad", bad_},
                                      {"bad_sources", plan.bad_sources},
                                      {"reuses", plan.reuses}}));
}

std::vector<SeenCompile> SplitNvcc::compiles() const {
  std::vector<SeenCompile> seen;
  for (const fs::path& file : list_folder(work_ / "seen")) {
    if (file.filename().native().starts_with('.')) continue;  // cut off as the build ended
    const Json call = parse_json(read_file(file));
    seen.push_back({call.at(0), call.at(1), call.at(2), call.at(3), call.at(4)});
  }
  // Of the calls for one source, one that has failed tells most.
  std::ranges::stable_sort(seen, {}, [](auto& call) { return std::pair(call.name, !call.failed); });
  const auto is_of_one_source = [](auto& one, auto& other) { return one.name == other.name; };
  seen.erase(std::unique(seen.begin(), seen.end(), is_of_one_source), seen.end());
  return seen;
}

int run_split_nvcc(const fs::path& work, const Strings& arguments) {
  return SplitCall(work).run(arguments);
}

}  // namespace curepro
