#include "workflow/bisect/split_nvcc.hpp"

#include <unistd.h>

#include <iostream>

#include "compiler/flags.hpp"
#include "compiler/nvcc_command.hpp"
#include "compiler/tool_call.hpp"
#include "util/hash.hpp"
#include "util/json.hpp"
#include "util/os/scratch.hpp"
#include "util/shell.hpp"

namespace curepro {
namespace {

/// Takes the option out of the words, and returns its value.
std::string take_option(Strings& words, const Strings& names) {
  for (size_t i = 0; i < words.size(); ++i) {
    if (i > 0 && forwards_next_word(words[i - 1])) continue;
    if (!has(names, words[i].substr(0, words[i].find('=')))) continue;
    const auto first = words.begin() + static_cast<long>(i);
    std::string value = value_of_option(words, i);
    words.erase(first, words.begin() + static_cast<long>(i) + 1);
    return value;
  }
  return "";
}

fs::path path_named(const std::string& word) {
  return (fs::current_path() / word).lexically_normal();
}

/// Nothing for a call that compiles no source of the project's, or that cannot be understood.
std::optional<NvccCommand> as_compile(const Strings& words) {
  try {
    NvccCommand call = parse_nvcc_arguments(words, fs::current_path());
    const bool only_asks = any_of(words, [](const std::string& word) {
      return has(Strings{"-M", "-MM", "-E", "--dryrun", "-dryrun", "--generate-dependencies"},
                 word);
    });
    const bool is_of_cmake = any_of(call.sources, [](const fs::path& source) {
      static const Pattern own_test(
          "/CMakeFiles/(?:CMake(?:Scratch|Tmp)|.*CompilerId)|/CMakeCUDACompiler");
      return own_test.found_in(source.native()) || !is_file(source);
    });
    if (!call.sources.empty() && !only_asks && !is_of_cmake) return call;
  } catch (const Error&) {
    // nvcc will say what is wrong with it.
  }
  return std::nullopt;
}

class SplitCall {
 public:
  explicit SplitCall(fs::path work)
      : work_(std::move(work)), plan_(parse_json(read_file(work_ / "plan"))) {}

  int run(const Strings& given) const {
    Strings words = with_options_files(given, fs::current_path());
    const std::optional<NvccCommand> call = as_compile(words);
    if (!call) become_nvcc(given);
    const std::string output = take_option(words, {"-o", "--output-file"});
    const Emit emit = call->emit.value_or(Emit::program);
    if (is_linked(emit)) return compile_and_link(*call, words, output);
    const fs::path folder = take_option(words, {"-odir", "--output-directory"});
    for (const fs::path& source : call->sources) {
      const fs::path usual = source.filename().replace_extension(output_kind(emit).extension);
      if (const int status = compile(source, words_for(source, *call, words),
                                     output.empty() ? folder / usual : fs::path(output)))
        return status;
    }
    return 0;
  }

 private:
  [[noreturn]] void become_nvcc(Strings words) const {
    words.insert(words.begin(), plan_.at("linker").get<std::string>() + "/bin/nvcc");
    std::vector<char*> argv;
    for (std::string& word : words) argv.push_back(word.data());
    argv.push_back(nullptr);
    execv(argv[0], argv.data());
    throw Error("cannot start {}: {}", words[0], errno_text());
  }

  static Strings words_for(const fs::path& source, const NvccCommand& call, Strings words) {
    std::erase_if(words, [&](const std::string& word) {
      return path_named(word) != source && has(call.inputs, path_named(word));
    });
    return words;
  }

  int compile_and_link(const NvccCommand& call, const Strings& words,
                       const std::string& output) const {
    const Scratch objects;
    Strings link = words;
    for (size_t count = 0; const fs::path& source : call.sources) {
      Strings own = words_for(source, call, words);
      std::erase_if(own, [](const std::string& word) {
        return output_kind_asked_by(word) != nullptr || word == "-run" || word == "--run";
      });
      own.emplace_back("-c");
      const fs::path object = objects.path() / fmt::format("{}.o", ++count);
      if (const int status = compile(source, own, object)) return status;
      std::ranges::replace_if(
          link, [&](auto& word) { return path_named(word) == source; }, object.string());
    }
    take_option(link, {"-x", "--x"});
    if (!output.empty()) append(link, {"-o", output});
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
      for (const std::string& seen :
           {plan_.at("linker").get<std::string>(), (work_ / "cuda").string()})
        text = replace_all(text, seen + "/", home + "/");
    };
    Environment variables = current_environment();
    for (auto& [name, value] : variables) redirect(value);
    std::ranges::for_each(words, redirect);
    words.insert(words.begin(), home + "/bin/nvcc");
    return run_process({.argv = words, .environment = variables, .limits = {.output = 16 * MiB}});
  }

  int compile(const fs::path& source, Strings words, const fs::path& output) const {
    const std::string id = real_path(source);
    const std::string side = has(plan_.at("bad_sources"), id) ? "bad" : "good";
    const fs::path list = take_option(words, {"-MF", "--dependency-output"});
    const std::string target = take_option(words, {"-MT", "--dependency-target-name"});
    // A build folder from mktemp has another name in each run.
    const Pattern temporary(escape_pattern((work_ / "run/tmp/").native()) + R"([^/\s]+)");
    const std::string call =
        temporary.replace(fs::current_path().string() + " " + shell_join(words), "");
    const fs::path kept =
        work_ / "objects" / Hasher().fields({side, call, hash_file(source)}).finish();
    if (!is_folder(kept)) {
      Strings all = words;
      append(all, {"-o", output});
      if (!list.empty()) append(all, {"-MF", list});
      if (!target.empty()) append(all, {"-MT", target});
      keep(kept, start_nvcc(side, all), output, list);
    }
    const int status = std::stoi(read_file(kept / "status"));
    std::cerr << read_file(kept / "messages");
    if (status == 0) write_file(output, read_file(kept / "output"));
    if (is_file(kept / "list") && !list.empty()) write_file(list, read_file(kept / "list"));
    write_atomically(work_ / "seen" / short_hash(id),
                     to_text({id, fs::current_path(), words, status != 0}));
    return status;
  }

  static void keep(const fs::path& kept, const ProcessResult& ended, const fs::path& output,
                   const fs::path& list) {
    Files files{{"status", {std::to_string(status_of(ended))}}, {"messages", {ended.output}}};
    if (ended.ok()) files["output"] = {read_file(output)};
    if (ended.ok() && is_file(list)) files["list"] = {read_file(list)};
    try {
      write_folder_atomically(kept, files);
    } catch (const Error&) {
      if (!is_folder(kept)) throw;  // else a parallel job has made the same
    }
  }

  fs::path work_;
  Json plan_;
};

}  // namespace

SplitNvcc::SplitNvcc(fs::path work, fs::path linker, fs::path good, fs::path bad)
    : work_(std::move(work)),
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

void SplitNvcc::plan(const Paths& bad_sources) const {
  for (const fs::path& folder : {scratch(), work_ / "seen"}) {
    remove_tree(folder);
    make_folders(folder);
  }
  write_file(
      work_ / "plan",
      to_text({{"linker", linker_}, {"good", good_}, {"bad", bad_}, {"bad_sources", bad_sources}}));
}

std::vector<SeenCompile> SplitNvcc::compiles() const {
  std::vector<SeenCompile> seen;
  for (const fs::path& file : list_folder(work_ / "seen")) {
    if (file.filename().native().starts_with('.')) continue;  // cut off as the build ended
    const Json call = parse_json(read_file(file));
    seen.push_back({call.at(0), call.at(1), call.at(2), call.at(3)});
  }
  std::ranges::sort(seen, {}, &SeenCompile::source);
  return seen;
}

int run_split_nvcc(const fs::path& work, const Strings& arguments) {
  return SplitCall(work).run(arguments);
}

}  // namespace curepro
