#include "workflow/audit/audit_inputs.hpp"

#include <fstream>

#include "util/archive.hpp"
#include "util/interrupt.hpp"
#include "util/os/scratch.hpp"
#include "workflow/audit/content.hpp"
#include "workflow/audit/database_inputs.hpp"

namespace curepro {
namespace {

constexpr uint64_t largest_text = 256 * MiB;
constexpr UnpackBudget archive_budget{4 * GiB, 16 * GiB};
constexpr int deepest_archive = 4;

/// A file to be read, which may have come out of an archive or a pipe.
struct Item {
  std::string name;       ///< for the user: "logs.zip(build.txt)"
  fs::path own_name;      ///< "build.txt"
  fs::path on_disk;       ///< "logs.zip"
  fs::path bytes;         ///< a plain file that has its content
  bool is_named = false;  ///< by the user, who so says that it is of the build
  int depth = 0;          ///< in archives

  AuditedFile file() const { return {name, on_disk}; }
  bool is_called_log() const { return is_named || own_name.extension() == ".log"; }
};

std::string start_of(const fs::path& file) {
  std::string start(start_size, '\0');
  std::ifstream in(file, std::ios::binary);
  if (!in) throw Error("it cannot be read: {}", errno_text());
  in.read(start.data(), std::ssize(start));
  start.resize(in.gcount());
  return start;
}

/// Whether it is the log of a build that found everything up to date.
bool compiles_nothing(const BuildLog& log) {
  static const Pattern idle(R"(no work to do|Nothing to be done|is up to date\.|Built target )");
  static const Pattern busy(R"(\.(?:cu|o|obj|ptx)\b|Building |Compiling |Linking |NVCC|^ptxas )");
  return idle.found_in(log.text) && !busy.found_in(log.text);
}

uint64_t bytes_needed(std::string_view start) {
  const Content content = content_of(start);
  if (content == Content::compiled || content == Content::archive) return UINT64_MAX;
  return content == Content::text ? largest_text + 1 : start.size();
}

class InputReader {
 public:
  InputReader(const SymbolFilter& wanted, const Notify& notify, const OnInput& use)
      : wanted_(wanted), notify_(notify), use_(use) {}

  /// Whatever happens, the item or each of its parts becomes an input.
  void read(const Item& item) {
    throw_if_interrupted();
    try {
      if (!is_file(item.bytes)) return read_pipe(item);
      read_by_content(item);
    } catch (const std::runtime_error& error) {
      AuditInput input{item.file()};
      input.file.problem = error.what();
      use_(std::move(input));
    }
  }

 private:
  void pass_over(const Item& item, Irrelevance why) {
    use_({.file = item.file(), .if_clean = why});
  }

  void read_pipe(Item item) {
    const Scratch scratch;
    write_file(scratch.path() / "piped", read_file(item.bytes, largest_text));
    item.bytes = scratch.path() / "piped";
    read_by_content(item);
  }

  void read_by_content(const Item& item) {
    static const Pattern binary_name(R"(\.(?:o|a|so(?:\.\d+)*|cubin|fatbin|ptx|whl|conda|zip)\z)");
    if (!item.is_named && is_probe_name(item.own_name))
      return pass_over(item, Irrelevance::not_of_a_build);
    const std::string start = start_of(item.bytes);
    const Content content = content_of(start);
    if (content == Content::compiled) return read_binary(item);
    if (content == Content::archive) return read_archive(item);
    if (content == Content::foreign)
      throw Error("it is {}, which curepro does not read", foreign_kind(start));
    if (binary_name.found_in(item.own_name.native())) {
      // A linker script may stand in for a shared library.
      if (!contains(start, "INPUT") && !start.starts_with("/*"))
        throw Error("it is empty or damaged, or not what its name says");
      return pass_over(item, Irrelevance::no_cuda_code);
    }
    if (is_source_text(item.own_name, start)) {
      if (item.is_named) throw Error("it is a source; name what was built, or a compile database");
      return pass_over(item, Irrelevance::not_of_a_build);
    }
    if (item.is_called_log() || (content == Content::text && !is_document_name(item.own_name)))
      return read_text(item, start);
    pass_over(item, Irrelevance::not_of_a_build);
  }

  void read_binary(const Item& item) {
    notify_.progress("reading " + item.name);
    AuditInput input{.file = item.file(),
                     .binaries = read_compiled(item.bytes, item.name, wanted_)};
    std::erase_if(input.binaries,
                  [](auto& part) { return part.units.empty() && part.symbols.empty(); });
    if (input.binaries.empty()) return pass_over(item, Irrelevance::no_cuda_code);
    std::set<std::string> archs;
    for (const CompiledFile& part : input.binaries) {
      if (!part.units.empty() && !part.has_local_symbols)
        input.file.problem = "it is stripped, so what shows in its symbols cannot be told";
      const bool has_code = any_of(part.units, std::mem_fn(&DeviceUnit::has_code));
      for (const DeviceUnit& unit : part.units) {
        for (const Version& toolkit : unit.toolkits) add_once(input.toolkits, toolkit);
        if (unit.has_code || !has_code) archs.insert(unit.archs.begin(), unit.archs.end());
      }
    }
    input.file.archs.assign(archs.begin(), archs.end());
    use_(std::move(input));
  }

  void read_archive(const Item& archive) {
    if (archive.depth == deepest_archive)
      throw Error("archives in archives are only read {} deep", deepest_archive);
    notify_.progress("reading " + archive.name);
    if (archive.depth == 0) budget_ = archive_budget;
    const Scratch scratch;
    const fs::path unpacked = scratch.path() / "entry";
    bool is_empty = true;
    for_each_entry(archive.bytes, unpacked, budget_, bytes_needed, [&](const std::string& entry) {
      is_empty = false;
      if (entry.empty()) {
        read({archive.name, fs::path(archive.own_name).replace_extension(), archive.on_disk,
              unpacked, archive.is_named, archive.depth + 1});
      } else {
        read({fmt::format("{}({})", archive.name, entry), entry, archive.on_disk, unpacked, false,
              archive.depth + 1});
      }
    });
    if (is_empty && archive.is_named) throw Error("it is empty");
    if (is_empty) pass_over(archive, Irrelevance::not_of_a_build);
  }

  void read_text(const Item& item, std::string_view start) {
    if (fs::file_size(item.bytes) > largest_text)
      throw Error("it is larger than the limit of {} for text", format_size(largest_text));
    const std::string text = read_file(item.bytes);
    if (!is_utf8(text))
      throw Error(
          "it is not UTF-8 text, nor of another kind that curepro reads; convert a log "
          "that is in UTF-16 or Latin-1");
    const bool is_piped = item.on_disk == "-" || !is_file(item.on_disk);
    const fs::path folder = is_piped ? fs::current_path() : real_path(item.on_disk).parent_path();
    if (item.own_name.filename() == "compile_commands.json" ||
        (is_json(start) && contains(text, "\"directory\"") && contains(text, "\"file\"") &&
         text.find('[') < text.find('{')))
      return read_database(text, item.file(), folder, use_);
    if (!is_json(start)) return read_log(item, text, folder);
    if (item.is_called_log()) throw Error("it is JSON, and no compile database");
    pass_over(item, Irrelevance::not_of_a_build);
  }

  void read_log(const Item& item, const std::string& text, const fs::path& folder) {
    static const Pattern shows_a_build(
        R"(Building CUDA |CUDA compiler identification|^ptxas |^(?:\[.*?\] )?\S*nvcc(?:_wrapper)? +-)");
    AuditInput input{.file = item.file(),
                     .log = read_build_log(text, {folder, fs::current_path()})};
    const BuildLog& log = *input.log;
    if (!log.is_of_cuda && !item.is_called_log())
      return pass_over(item, Irrelevance::not_of_a_build);
    if (!log.is_of_cuda && item.is_named) {
      input.file.problem = "nothing in it is from a CUDA build";
    } else if (!log.is_of_cuda) {
      input.if_clean = Irrelevance::no_cuda_code;
    } else if (item.is_named && compiles_nothing(log)) {
      input.file.problem = "its build had nothing to do; give the log of a clean build";
    } else if (!item.is_called_log() && !shows_a_build.found_in(log.text)) {
      input.if_clean = Irrelevance::not_of_a_build;
    }
    input.toolkits = log.toolkits;
    use_(std::move(input));
  }

  const SymbolFilter& wanted_;
  const Notify& notify_;
  const OnInput& use_;
  UnpackBudget budget_ = archive_budget;  ///< of the outermost archive that is being read
};

}  // namespace

Paths read_audit_inputs(const Strings& paths, const SymbolFilter& wanted, const Notify& notify,
                        const OnInput& use) {
  Paths tops(paths.begin(), paths.end());
  const bool reads_standard_input = std::erase(tops, "-") > 0;
  const FoundFiles files = files_below(tops);
  InputReader reader(wanted, notify, use);
  if (reads_standard_input) reader.read({"standard input", "", "-", "/dev/stdin", true});
  for (const fs::path& file : files.named) reader.read({file, file, file, file, true});
  for (const fs::path& file : files.found) reader.read({file, file, file, file});
  for (const auto& [path, reason] : files.unreadable)
    use({{.name = path, .path = path, .problem = reason}});
  // What a build was to leave in a folder may be missing, as when it has not run.
  for (const fs::path& top : tops) {
    if (!is_folder(top)) continue;
    if (const FoundFiles own = files_below({top}); own.found.empty() && own.unreadable.empty())
      use({{.name = top, .path = top, .problem = "there is no file in it"}});
  }
  return files.hidden;
}

}  // namespace curepro
