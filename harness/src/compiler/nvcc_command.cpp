#include "compiler/nvcc_command.hpp"

#include <set>

#include "compiler/cuda_folders.hpp"
#include "compiler/flags.hpp"
#include "compiler/wrappers.hpp"
#include "model/arch.hpp"
#include "util/lists.hpp"

namespace curepro {
namespace {

Strings flattened(const Options& options) {
  Strings all;
  for (const Strings& option : options) append(all, option);
  return all;
}

/// nvcc has three ways to name headers, and the host compiler has more.
std::string nvcc_option_for(const Argument& option) {
  if (option.means(Meaning::forced_include)) return "-include";
  return option.is("-I") || option.is("-iquote") ? "-I" : "-isystem";
}

/// A case is built in a folder of its own, where it may write what it likes.
bool writes_elsewhere(const Argument& option) {
  static const Pattern outside(R"((?:\A|=)/|\.\./)");
  return option.writes() && outside.found_in(option.text);
}

/// What changes nothing in the code, and would be in the harness's way.
bool is_bookkeeping(const Argument& option) {
  return option.is("-odir") || option.is("-keep-dir") || option.is("-keep") ||
         option.is("-save-temps") || option.is("-v");
}

class CommandParser {
 public:
  CommandParser(const Strings& words, fs::path folder)
      : folder_(std::move(folder)), given_(with_options_files(words, folder_)) {}

  NvccCommand parse() && {
    given_.require_complete();
    // The host compiler runs in another folder, so its headers become nvcc's own. It has them
    // first.
    for (const Argument& option : given_.forwarded_to(Reader::host)) {
      if (option.names_headers()) take_headers(option);
    }
    const Strings kept = given_.without(is_bookkeeping).edited([&](auto& option, Reader reader) {
      return is_left_out(option, reader) ? std::optional(Strings{}) : std::nullopt;
    });
    const Strings sources = given_.sources();
    sources_ = {sources.begin(), sources.end()};
    for (const Argument& argument : Arguments(kept)) take(argument);
    command_.emit = given_.emit();
    arch_ = given_.value("-arch");
    code_ = replace_all(replace_all(join(given_.values("-code"), ","), "[", ""), "]", "");
    finish_architecture();
    if (const std::string problem = reserved_flag_problem(command_.flags()); !problem.empty())
      throw Error("{}", problem);
    return std::move(command_);
  }

 private:
  std::string absolute(const std::string& path) const { return path_from(folder_, path); }

  bool is_left_out(const Argument& option, Reader reader) {
    if (option.means(Meaning::dependencies) || (reader == Reader::host && option.names_headers()))
      return true;
    if (!writes_elsewhere(option) || (reader == Reader::nvcc && option.is("-o"))) return false;
    add_once(command_.notes, join(option.words, " ") + " is left out, since it writes there");
    return true;
  }

  void take(const Argument& argument) {
    const std::string& value = argument.text;
    if (argument.is_operand()) {
      take_operand(argument.words[0]);
    } else if (argument.names_headers()) {
      take_headers(argument);
    } else if (argument.is("-L")) {
      for (const std::string& folder : argument.values) take_library_folder(absolute(folder));
    } else if (argument.is("-l")) {
      for (const std::string& name : argument.values) command_.link_flags.push_back("-l" + name);
    } else if (argument.is("-D") || argument.is("-U")) {
      command_.options.push_back({std::string(argument.row->name) + value});
    } else if (argument.is("-x")) {
      command_.options.push_back({"-x", value});
    } else if (argument.is("-t")) {
      command_.options.push_back({"--threads=" + value});
    } else if (argument.is("-ldir") || argument.is("-apply-controls")) {
      command_.options.push_back({fmt::format("{}={}", argument.row->name, absolute(value))});
      if (argument.is("-ldir"))
        command_.notes.push_back("with -ldir, every toolkit takes the libdevice in " + value);
    } else if (argument.is("-ccbin")) {
      command_.host = host_named_by(value, folder_);
    } else if (argument.is("-o")) {
      command_.output = absolute(value);
    } else if (argument.is("-dc")) {
      command_.options.push_back({"-rdc=true"});
    } else if (!argument.is("-arch") && !argument.is("-code") &&
               !Arguments(argument.words).emit()) {
      command_.options.push_back(argument.words);
    }
    follows_unknown_ = argument.is_unknown() && argument.words.size() == 1;
  }

  /// A build's -I of its own CUDA would put one toolkit's headers before every other's.
  void take_headers(const Argument& option) {
    const std::string name = nvcc_option_for(option);
    if (!option.is(name))
      add_once(command_.notes, fmt::format("{} is taken as {}", option.row->name, name));
    for (const std::string& value : option.values) {
      const std::string path = absolute(value);
      if (name == "-include") {
        command_.options.push_back({name, is_file(path) ? path : value});
      } else if (is_toolkit_path(path)) {
        add_once(command_.notes,
                 path + " holds a CUDA toolkit's headers, and is left out with all else in it");
      } else {
        command_.options.push_back({name, path});
      }
    }
  }

  void take_library_folder(const fs::path& folder) {
    if (is_system_path(folder) || !is_file(folder / "libcudart_static.a"))
      command_.link_flags.push_back("-L" + folder.string());
  }

  void take_operand(const std::string& word) {
    const fs::path path = absolute(word);
    if (sources_.contains(word) && (is_source_name(word) || is_file(path))) {
      add_once(command_.sources, path);
      add_once(command_.inputs, path);
    } else if (is_binary_name(word)) {
      command_.inputs.push_back(path);
      command_.link_flags.push_back(path);
    } else if (follows_unknown_) {
      command_.options.back().push_back(word);
    } else {
      throw Error("{} is neither a flag nor a source that nvcc knows", word);
    }
  }

  void finish_architecture() {
    const auto generate = [&](const std::string& number, const std::string& code) {
      command_.options.push_back({fmt::format("-gencode=arch=compute_{},code=[{}]", number, code)});
    };
    const std::string number = arch_.substr(arch_.find('_') + 1);
    if (arch_.empty()) return;
    if (arch_ == "native") {
      command_.arch = arch_of_gpu;
    } else if (arch_.starts_with("all")) {
      command_.options.push_back({"-arch=" + arch_});
    } else if (arch_.starts_with("compute_") || arch_.starts_with("lto_")) {
      generate(number, code_.empty() ? arch_ : code_);
    } else if (names_own_archs(command_.flags())) {
      generate(number, fmt::format("{},compute_{}", arch_, number));
    } else {
      command_.arch = parse_arch(arch_);
    }
  }

  fs::path folder_;
  Arguments given_;
  std::set<std::string> sources_;
  bool follows_unknown_ = false;  ///< an operand may then be that option's value
  NvccCommand command_;
  std::string arch_;
  std::string code_;
};

}  // namespace

Strings NvccCommand::flags() const { return flattened(options); }

std::vector<Options*> NvccCommand::all_options() {
  std::vector<Options*> all{&options};
  for (auto* calls : {&compiles, &links}) {
    for (OwnCall& call : *calls) all.push_back(&call.options);
  }
  return all;
}

Build NvccCommand::build() const {
  Build made{.flags = flags(),
             .link_flags = link_flags,
             .arch = arch,
             .emit = emit.value_or(Emit::program),
             .twice = twice};
  for (size_t i = 0; i < sources.size(); ++i) {
    const OwnCall own = i < compiles.size() ? compiles[i] : OwnCall{};
    made.sources.push_back({.file = sources[i],
                            .flags = flattened(own.options),
                            .arch = own.arch,
                            .output = own.output});
  }
  for (const OwnCall& link : links) {
    made.links.push_back({link.output, link.emit, link.inputs, flattened(link.options), link.arch});
    append(made.links.back().flags, link.link_flags);
  }
  return made;
}

NvccCommand parse_nvcc_arguments(const Strings& words, const fs::path& folder) {
  return CommandParser(words, folder).parse();
}

bool wants_device_link(const NvccCommand& command) {
  return (command.emit == Emit::object || command.emit == Emit::cubin) && command.links.empty() &&
         Arguments(command.flags()).value("-rdc") == "true";
}

}  // namespace curepro
