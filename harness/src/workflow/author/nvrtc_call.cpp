#include "workflow/author/nvrtc_call.hpp"

#include "compiler/cuda_folders.hpp"
#include "compiler/options.hpp"
#include "model/arch.hpp"
#include "source/includes.hpp"
#include "toolchain/library_kinds.hpp"

namespace curepro {
namespace {

SourceLines kernel_lines(const fs::path& file) {
  try {
    return source_lines(read_source(file));
  } catch (const Error& error) {
    throw Error("{}: {}", file.string(), error.what());
  }
}

void require_bare_kernel(const fs::path& source) {
  static const Pattern python(R"(^[ \t]*(?:import cupy\b|from cupy\b)|\bRaw(?:Kernel|Module)\()");
  const auto is_python = [](const SourceLine& line) { return python.found_in(line.text); };
  if (source.extension() != ".py" && source.extension() != ".ipynb" &&
      !any_of(kernel_lines(source), is_python))
    return;
  throw Error(
      "{} is Python, and --nvrtc takes the CUDA text alone. Save that from the script, as with "
      "`open(\"kernel.cu\", \"w\").write(kernel.code)` for a RawKernel or a RawModule, and put its "
      "`options` after `--`",
      source.filename().string());
}

/// Only NVRTC has these, and each can put a file beside the user's own.
bool makes_precompiled_header(const Argument& option) {
  static const Pattern makes(R"(\A--?(?:pch|create-pch|pch-dir)(?:=|\z))");
  return makes.found_in(option.words[0]);
}

void take_nvrtc_arch(NvrtcCall& call, const std::string& arch) {
  call.needs.stops_at_ptx = arch.starts_with("compute_");
  call.command.arch = arch == "native" ? std::string(arch_of_gpu) : parse_arch(real_arch_of(arch));
}

void take_nvrtc_headers(NvccCommand& command, const Argument& option, const fs::path& folder) {
  const std::string named = trim(option.text);
  const fs::path path = path_from(folder, named);
  if (option.means(Meaning::forced_include)) {
    command.options.push_back({"-include", is_file(path) ? path.string() : named});
  } else if (is_toolkit_path(path)) {
    add_once(command.notes,
             path.string() + " is left out, since each NVRTC gets its own toolkit's headers");
  } else if (is_folder(path)) {
    command.options.push_back({"-I", path});
  } else {
    add_once(command.notes, "there is no folder " + path.string());
  }
}

/// nvcc has most of NVRTC's options, but NVRTC wants each in one word, and splits no lists.
void take_nvrtc_argument(NvrtcCall& call, const Argument& argument, const fs::path& folder) {
  NvccCommand& command = call.command;
  const std::string& first = argument.words[0];
  if (argument.is_operand()) {
    const fs::path path = path_from(folder, first);
    if (!is_file(path))
      throw Error("{} is neither a source nor an option; write options as in `-- -std=c++17 -DN=4`",
                  first);
    add_once(command.sources, path);
  } else if (argument.names_headers()) {
    take_nvrtc_headers(command, argument, folder);
  } else if (argument.is("-arch")) {
    take_nvrtc_arch(call, trim(argument.text));
  } else if (argument.writes() || makes_precompiled_header(argument)) {
    add_once(command.notes, join(argument.words, " ") + " is left out, since it writes a file");
  } else if (argument.is("-D") || argument.is("-U")) {
    command.options.push_back({std::string(argument.row->name) + trim(argument.text)});
  } else {
    command.options.push_back({join(argument.words, "=")});
  }
}

Paths header_folders_of(const NvccCommand& command) {
  Paths folders;
  for (const Strings& option : command.options) {
    if (option[0] == "-I") folders.emplace_back(option[1]);
  }
  return folders;
}

bool includes_cupy(const fs::path& source) {
  return any_of(kernel_lines(source), [](const SourceLine& line) {
    const auto header = header_name_in(line);
    return header && header->name.starts_with("cupy/");
  });
}

/// CuPy's headers are written for these, and fail with some toolkits without them.
void add_what_cupy_adds(NvccCommand& command) {
  const Paths folders = header_folders_of(command);
  const fs::path* own = first_where(folders, [](auto& path) { return is_folder(path / "cupy"); });
  if (own == nullptr)
    throw Error("CuPy's headers need `-- -I FOLDER`, with the folder cupy/_core/include of CuPy");
  for (const char* part : {"cub", "thrust", "libcudacxx"}) {
    if (const fs::path bundled = *own / "cupy/_cccl" / part; is_folder(bundled))
      add_once(command.options, Strings{"-I", bundled});
  }
  if (!has(command.options, Strings{"--device-as-default-execution-space"}))
    add_once(command.options, Strings{"-default-device"});
  command.notes.emplace_back("as in CuPy, the kernel gets -default-device and CuPy's own CCCL");
}

/// NVRTC cannot list what it read, so every #include is followed, under whatever condition.
class NvrtcHeaderWalk {
 public:
  explicit NvrtcHeaderWalk(NvrtcCall& call)
      : call_(call), finder_({}, header_folders_of(call.command), [](const fs::path& path) {
          return is_file(path) ? path : fs::path();
        }) {}

  void walk() {
    for (const fs::path& source : call_.command.sources) {
      reach(source);
      for (const Strings& option : call_.command.options) {
        if (option[0] == "-include") follow({option[1]}, source);
      }
    }
    while (!unread_.empty()) {
      const fs::path file = std::move(unread_.back());
      unread_.pop_back();
      for (const SourceLine& line : kernel_lines(file)) {
        if (const auto header = header_name_in(line)) {
          follow(*header, file);
        } else if (is_include(line)) {
          call_.needs.cuda_headers = true;
        }
      }
    }
  }

 private:
  void reach(const fs::path& file) {
    call_.files.insert(file);
    if (seen_.insert(file.lexically_normal()).second) unread_.push_back(file);
  }

  void follow(const HeaderName& header, const fs::path& from) {
    if (const fs::path& file = finder_.find(header, from); !file.empty()) {
      if (!is_system_path(file)) reach(file);
      return;
    }
    call_.needs.cuda_headers = true;
    // CUB asks for NVTX only in host code.
    if (const LibraryKind* kind = kind_of_header(header.name);
        kind != nullptr && kind->name != "nvtx" && kind->name != "nvrtc")
      add_once(call_.needs.library_headers, fs::path(kind->sign).filename().string());
  }

  NvrtcCall& call_;
  HeaderFinder finder_;
  std::set<fs::path> seen_;
  Paths unread_;
};

bool has_kernel_template(const fs::path& source) {
  static const Pattern declared(R"(\btemplate ?<[^;{}]+\b__global__\b)");
  std::string code;
  for (const SourceLine& line : kernel_lines(source)) code += line.text + ' ';
  return declared.found_in(code);
}

}  // namespace

NvrtcCall parse_nvrtc_call(const Strings& sources, const Strings& words,
                           const Strings& instantiations, const fs::path& folder) {
  NvrtcCall call{.needs = {.instantiations = instantiations}};
  NvccCommand& command = call.command;
  command.emit = Emit::program;
  for (const std::string& source : sources) add_once(command.sources, path_from(folder, source));
  const Arguments given(words);
  given.require_complete();
  for (const Argument& argument : given) take_nvrtc_argument(call, argument, folder);
  if (command.sources.empty()) throw Error("name at least one source file");
  if (command.sources.size() > 1 && !instantiations.empty())
    throw Error("--instantiate takes one source, since each is compiled by itself");
  for (const fs::path& source : command.sources) require_bare_kernel(source);
  if (any_of(command.sources, includes_cupy)) add_what_cupy_adds(command);
  NvrtcHeaderWalk(call).walk();
  if (instantiations.empty() && any_of(command.sources, has_kernel_template))
    command.notes.emplace_back(
        "a kernel template is compiled only as far as the source or --instantiate instantiates it");
  return call;
}

}  // namespace curepro
