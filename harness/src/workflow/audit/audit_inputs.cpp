#include "workflow/audit/audit_inputs.hpp"

#include <fstream>

#include "compiler/compile_commands.hpp"
#include "util/archive.hpp"
#include "util/interrupt.hpp"
#include "util/os/scratch.hpp"

namespace curepro {
namespace {

constexpr uint64_t largest_log = 256 * MiB;
constexpr UnpackLimits wheel_limits{4 * GiB, 16 * GiB};

std::string start_of(const fs::path& file) {
  std::string start(64, '\0');
  std::ifstream in(file, std::ios::binary);
  if (!in) throw Error("it cannot be read: {}", errno_text());
  in.read(start.data(), std::ssize(start));
  start.resize(in.gcount());
  return start;
}

std::optional<Version> version_in(const fs::path& file, const Pattern& pattern) {
  const std::string found =
      is_file(file) && fs::file_size(file) < 256 * MiB ? pattern.capture(read_file(file)) : "";
  return found.empty() ? std::nullopt : std::optional(parse_version(found));
}

/// Without running it: from what CMake noted, from nvcc's own bytes, or from the names of folders.
std::optional<Version> toolkit_of_entry(const ToolCall& call, const fs::path& database) {
  static const Pattern in_cmake(R"re(set\(CMAKE_CUDA_COMPILER_VERSION "(\d+\.\d+\.\d+)")re");
  static const Pattern in_cache(
      R"(^FIND_PACKAGE_MESSAGE_DETAILS_CUDAToolkit:.*\[v(\d+\.\d+\.\d+))");
  static const Pattern in_nvcc(R"(Cuda compilation tools, release [\d.]+, V(\d+\.\d+\.\d+))");
  const fs::path folder = database.parent_path();
  for (const fs::path& noted : list_folder(folder / "CMakeFiles")) {
    const fs::path file = noted / "CMakeCUDACompiler.cmake";
    if (is_file(file) && contains(read_file(file), '"' + call.program + '"'))
      return version_in(file, in_cmake);
  }
  if (call.is_nvcc() && contains(call.program, "/")) {
    if (auto version = version_in(call.folder / call.program, in_nvcc)) return version;
  }
  if (auto named = toolkit_named_by_path(call.program)) return named;
  if (auto found = call.is_nvcc() ? std::nullopt : version_in(folder / "CMakeCache.txt", in_cache))
    return found;
  return toolkit_named_by_path(join(call.arguments, "/ "));
}

class InputReader {
 public:
  InputReader(const SymbolFilter& wanted, const Notify& notify)
      : wanted_(wanted), notify_(notify) {}

  enum class Source { named, found };
  void read(const fs::path& file, Source source) {
    throw_if_interrupted();
    static const Pattern of_cmake(R"(CMakeFiles/(?:\d[\d.]*/|CMake\w+\.log))");
    static const Pattern binary_name(R"(\.(?:o|a|so(?:\.\d+)*|cubin|fatbin)\z)");
    const bool is_named = source == Source::named;
    if ((!is_named && of_cmake.found_in(file.native())) || !seen_.insert(real_path(file)).second)
      return;
    notify_.progress("reading " + file.string());
    guarded(file, file, [&] {
      const std::string start = is_file(file) ? start_of(file) : "";
      if (is_compiled(start)) return read_binary(file, file, file);
      if (file.extension() == ".whl" || (is_named && start.starts_with("PK\3\4")))
        return read_wheel(file);
      if (file.filename() == "compile_commands.json" || (is_named && file.extension() == ".json"))
        return read_database(file);
      // A linker script may stand in for a shared library.
      const bool is_script = contains(start, "INPUT") || start.starts_with("/*");
      if (binary_name.found_in(file.native()) && !is_script)
        throw Error("it is empty, damaged, or no ELF file");
      if (is_named || file.extension() == ".log") read_log(file, source);
    });
  }

  AuditInputs result;

 private:
  void guarded(const std::string& name, const fs::path& path, const std::function<void()>& read) {
    try {
      read();
    } catch (const std::runtime_error& error) {
      result.inputs.push_back({{.name = name, .path = path, .problem = error.what()}});
    }
  }

  void read_binary(const fs::path& content, const std::string& name, const fs::path& path) {
    std::vector<CompiledFile> parts = read_compiled(content, name, wanted_);
    std::erase_if(
        parts, [](const CompiledFile& part) { return part.units.empty() && part.symbols.empty(); });
    if (parts.empty()) {
      ++result.without_cuda;
      return;
    }
    AuditInput input{
        .file = {name, path}, .first_binary = result.binaries.size(), .binary_count = parts.size()};
    std::set<std::string> archs;
    for (const CompiledFile& part : parts) {
      if (!part.units.empty() && !part.has_local_symbols)
        input.file.problem = "it is stripped, so what shows in its symbols cannot be told";
      for (const DeviceUnit& unit : part.units) {
        for (const Version& toolkit : unit.toolkits) add_once(input.toolkits, toolkit);
        if (unit.has_code || !any_of(part.units, std::mem_fn(&DeviceUnit::has_code)))
          archs.insert(unit.archs.begin(), unit.archs.end());
      }
    }
    input.file.archs.assign(archs.begin(), archs.end());
    result.inputs.push_back(std::move(input));
    std::ranges::move(parts, std::back_inserter(result.binaries));
  }

  void read_wheel(const fs::path& wheel) {
    const Scratch scratch;
    const fs::path unpacked = scratch.path() / "entry";
    for_each_zip_entry(wheel, unpacked, wheel_limits, is_compiled, [&](const std::string& entry) {
      const std::string name = fmt::format("{}({})", wheel.string(), entry);
      notify_.progress("reading " + name);
      guarded(name, wheel, [&] { read_binary(unpacked, name, wheel); });
    });
  }

  void read_database(const fs::path& database) {
    AuditInput input{.file = {database, database}};
    std::set<std::string> compilers;
    std::set<std::string> archs;
    Strings unread;
    for (const DatabaseEntry& entry : read_compile_commands(database)) {
      try {
        const ToolCall call = entry.call();
        for (CudaCall& found : cuda_calls_in(call)) {
          // Kokkos's launcher does not show, and nvcc's flags give it away.
          const bool is_wrapped =
              call.is_nvcc_wrapper() ||
              (!call.is_nvcc() && has(found.defines, "KOKKOS_DEPENDENCE") && !found.archs.empty());
          if (found.source.filename() != entry.source.filename() ||
              (!call.is_nvcc() && !is_wrapped))
            continue;
          if (is_wrapped) found.flags.emplace_back("-x=cu");
          if (!is_file(found.source)) unread.push_back(found.source);
          const auto toolkit = compilers.insert(call.program).second
                                   ? toolkit_of_entry(call, database)
                                   : std::nullopt;
          if (toolkit) add_once(input.toolkits, *toolkit);
          archs.insert(found.archs.begin(), found.archs.end());
          input.calls.push_back(std::move(found));
        }
      } catch (const Error& error) {
        if (contains(join(entry.words, " "), "nvcc"))
          unread.push_back(fmt::format("{} ({})", entry.source.string(), error.what()));
      }
    }
    if (input.calls.empty() && unread.empty()) throw Error("nvcc compiles none of its entries");
    if (!unread.empty())
      input.file.problem =
          fmt::format("{} of its sources cannot be read, such as {}", unread.size(), unread[0]);
    input.file.archs.assign(archs.begin(), archs.end());
    result.inputs.push_back(std::move(input));
  }

  void read_log(const fs::path& file, Source source) {
    const bool is_piped = file == "-";
    const std::string text = read_file(is_piped ? "/dev/stdin" : file, largest_log);
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff") ||
        std::ranges::count(text.substr(0, KiB), '\0') > 8)
      throw Error(
          "it is UTF-16, compressed, or of a kind that curepro does not read; a log has to be "
          "UTF-8");
    AuditInput input{
        .file = {is_piped ? "standard input" : file.string(), file},
        .log = read_build_log(text, {fs::absolute(file).parent_path(), fs::current_path()})};
    if (!input.log->is_of_cuda && source == Source::found) return;
    if (!input.log->is_of_cuda) input.file.problem = "nothing in it is from a CUDA build";
    input.toolkits = input.log->toolkits;
    result.inputs.push_back(std::move(input));
  }

  const SymbolFilter& wanted_;
  const Notify& notify_;
  std::set<fs::path> seen_;
};

}  // namespace

AuditInputs read_audit_inputs(const Strings& paths, const SymbolFilter& wanted,
                              const Notify& notify) {
  std::vector<Paths> files;
  for (const std::string& path : paths)
    files.push_back(is_folder(path) ? files_below({path}).found : Paths{path});
  InputReader reader(wanted, notify);
  for (size_t i = 0; i < paths.size(); ++i) {
    for (const fs::path& file : files[i])
      reader.read(file,
                  is_folder(paths[i]) ? InputReader::Source::found : InputReader::Source::named);
  }
  return std::move(reader.result);
}

}  // namespace curepro
