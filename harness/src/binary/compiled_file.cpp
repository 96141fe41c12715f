#include "binary/compiled_file.hpp"

#include <ar.h>
#include <cxxabi.h>
#include <fcntl.h>
#include <gelf.h>

#include "binary/elf.hpp"
#include "binary/fatbin.hpp"
#include "util/error.hpp"
#include "util/interrupt.hpp"
#include "util/lists.hpp"
#include "util/pattern.hpp"

namespace curepro {
namespace {

using ElfHandle = std::unique_ptr<Elf, int (*)(Elf*)>;

/// A cubin has its names and its toolkit's note before its code.
constexpr size_t telling_start = 4 * MiB;

std::string_view bytes_of(Elf* elf) {
  size_t size = 0;
  const char* start = elf_rawfile(elf, &size);
  return {start, start == nullptr ? 0 : size};
}

void take_code(std::string_view start, DeviceUnit& unit) {
  unit.has_code = contains(start, ".text.") || contains(start, ".entry");
  // CUB asks this kernel which architecture it was built for.
  unit.uses_cub = contains(start, "EmptyKernel");
  if (const auto toolkit = toolkit_of_cubin(start)) unit.toolkits = {*toolkit};
}

std::string digits_of(const std::string& arch) {
  static const Pattern number(R"(_(\d+))");
  return number.capture(arch);
}

std::set<std::string> arch_list_of(const Fatbin& fatbin) {
  std::set<std::string> list;
  for (const FatbinImage& image : fatbin) {
    const auto from = image.kind == ImageKind::cubin
                          ? virtual_arch_of_cubin(image.content(sizeof(Elf64_Ehdr)))
                          : std::nullopt;
    list.insert(from ? std::to_string(*from) : digits_of(image.arch));
  }
  return list;
}

/// One image stands for all of a unit. Null if there is neither a cubin nor PTX.
const FatbinImage* telling_image(const Fatbin& fatbin) {
  const FatbinImage* best = nullptr;
  for (const FatbinImage& image : fatbin) {
    if (image.kind == ImageKind::cubin) return &image;
    if (image.kind == ImageKind::ptx && best == nullptr) best = &image;
  }
  return best;
}

DeviceUnit unit_of(const Fatbin& fatbin) {
  DeviceUnit unit;
  for (const FatbinImage& image : fatbin) unit.archs.insert(image.arch);
  if (const FatbinImage* image = telling_image(fatbin))
    take_code(image->content(telling_start), unit);
  if (unit.uses_cub) unit.arch_list = arch_list_of(fatbin);
  const FatbinImage* ptx =
      first_where(fatbin, [](auto& image) { return image.kind == ImageKind::ptx; });
  if (unit.toolkits.empty() && ptx != nullptr) {
    for (const Version& series : toolkits_of_ptx(ptx->format)) unit.toolkits.insert(series);
  }
  return unit;
}

void take_fatbins(std::string_view section, const OnFatbin& on_fatbin, CompiledFile& file) {
  for (const Fatbin& fatbin : fatbins_in(section)) {
    throw_if_interrupted();
    if (fatbin.empty()) continue;
    file.units.push_back(unit_of(fatbin));
    if (on_fatbin) on_fatbin(file, file.units.back(), fatbin);
  }
}

/// A cubin has a section for each kernel, and PTX a directive.
void take_kernels(std::string_view code, const SymbolFilter& wanted, CompiledFile& file) {
  const std::string_view mark = code.starts_with(ELFMAG) ? ".text." : ".entry ";
  constexpr std::string_view ends("\0( \t\r\n", 6);
  for (size_t at = 0; (at = code.find(mark, at)) != std::string_view::npos;) {
    at += mark.size();
    const std::string_view name = code.substr(at, code.find_first_of(ends, at) - at);
    if (wanted(name)) file.symbols.push_back({std::string(name)});
    at += name.size();
  }
}

/// Its start up to the .target, and then the "_80" of that.
std::optional<Strings> ptx_header(std::string_view start) {
  static const Pattern header(
      R"(\A\x{feff}?(?:\s|//.*\n|/\*(?s:.*?)\*/)*\.version\s+\d+\.\d+(?:\s|//.*\n)+\.target\s+sm(_\d+[af]?))");
  return header.groups(start.substr(0, 4 * KiB));
}

DeviceUnit unit_of_ptx(std::string_view text, const Strings& header) {
  static const Pattern named(R"(^// Cuda compilation tools, release [\d.]+, V(\d\d\.\d\.\d{1,3}))");
  DeviceUnit unit{.archs = {"compute" + header[1]}};
  take_code(text, unit);
  // The .version of PTX from a person or another compiler says nothing of the ptxas that gets it.
  if (const std::string build = named.capture(header[0]); !build.empty())
    unit.toolkits = {parse_version(build)};
  return unit;
}

void take_device_code(std::string_view bytes, const SymbolFilter& wanted, const OnFatbin& on_fatbin,
                      CompiledFile& file) {
  file.kind = BinaryKind::device_code;
  file.has_local_symbols = true;  // there is no host code to tell of
  if (is_fatbin(bytes)) {
    take_fatbins(bytes, on_fatbin, file);
    for (const Fatbin& fatbin : fatbins_in(bytes)) {
      if (const FatbinImage* image = telling_image(fatbin))
        take_kernels(image->content(GiB), wanted, file);
    }
    return;
  }
  if (const auto header = ptx_header(bytes)) {
    file.units.push_back(unit_of_ptx(bytes, *header));
  } else {
    take_code(bytes, file.units.emplace_back());
  }
  take_kernels(bytes, wanted, file);
}

class ElfReader {
 public:
  ElfReader(Elf* elf, const SymbolFilter& wanted, const OnFatbin& on_fatbin, CompiledFile& file)
      : elf_(elf), bytes_(bytes_of(elf)), wanted_(wanted), on_fatbin_(on_fatbin), file_(file) {}

  void read() {
    GElf_Ehdr header{};
    size_t names = 0;
    if (gelf_getclass(elf_) != ELFCLASS64) return;  // no toolkit that curepro knows builds those
    if (!is_whole_elf(bytes_) || gelf_getehdr(elf_, &header) == nullptr ||
        elf_getshdrstrndx(elf_, &names) != 0)
      throw Error("it is cut short or damaged");
    if (header.e_machine == EM_CUDA) return take_device_code(bytes_, wanted_, on_fatbin_, file_);
    if (header.e_shoff == 0) throw Error("it has no table of sections");
    file_.char_is_unsigned = header.e_machine == EM_AARCH64 || header.e_machine == EM_PPC64;
    file_.kind = header.e_type == ET_REL ? BinaryKind::object : BinaryKind::library;
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf_, section)) != nullptr;)
      take_section(section, names);
    if (header.e_type == ET_EXEC || (header.e_type == ET_DYN && file_.defines_main))
      file_.kind = BinaryKind::program;
    if (has_only_bitcode_)
      throw Error("it is built with -flto, and so has no symbols or device code yet");
  }

 private:
  void take_section(Elf_Scn* section, size_t names) {
    GElf_Shdr header{};
    const char* name = gelf_getshdr(section, &header) == nullptr
                           ? nullptr
                           : elf_strptr(elf_, names, header.sh_name);
    if (name == nullptr) throw Error("its table of sections is damaged");
    if (header.sh_type == SHT_NOBITS) return;
    if (header.sh_offset > bytes_.size() || header.sh_size > bytes_.size() - header.sh_offset)
      throw Error("it is cut short or damaged");
    const std::string_view content = bytes_.substr(header.sh_offset, header.sh_size);
    if (has(std::array<std::string_view, 2>{".nv_fatbin", "__nv_relfatbin"}, name))
      take_fatbins(content, on_fatbin_, file_);
    if (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM) take_symbols(section, header);
    if (header.sh_type == SHT_STRTAB)
      file_.identity = file_.identity * 31 + std::hash<std::string_view>()(content) + bytes_.size();
  }

  void take_symbols(Elf_Scn* section, const GElf_Shdr& header) {
    Elf_Data* data = elf_getdata(section, nullptr);
    if (data == nullptr && header.sh_size > 0) throw Error("its symbol table is damaged");
    // The whole table follows the dynamic one, and has all that is in that.
    if (header.sh_type == SHT_SYMTAB) file_.symbols.clear();
    GElf_Sym symbol{};
    for (int i = 1; gelf_getsym(data, i, &symbol) != nullptr; ++i) {
      const char* text = elf_strptr(elf_, header.sh_link, symbol.st_name);
      if (text == nullptr) throw Error("its symbol table is damaged");
      const int type = GELF_ST_TYPE(symbol.st_info);
      if (symbol.st_shndx == SHN_UNDEF || type == STT_SECTION || type == STT_FILE) continue;
      const std::string_view name = text;
      const bool is_local = GELF_ST_BIND(symbol.st_info) == STB_LOCAL;
      // `strip -x` leaves the table, and takes these out. nvcc gives each unit one.
      if (is_local && type == STT_FUNC &&
          (contains(name, "cudaRegisterAll") || file_.units.empty()))
        file_.has_local_symbols = true;
      if (name == "main") file_.defines_main = true;
      if (name == "__gnu_lto_slim") has_only_bitcode_ = true;
      if (name.starts_with("PyInit_") && file_.kind == BinaryKind::library)
        file_.kind = BinaryKind::plug_in;
      if (wanted_(name)) file_.symbols.push_back({text, !is_local});
    }
  }

  Elf* elf_;
  std::string_view bytes_;
  const SymbolFilter& wanted_;
  const OnFatbin& on_fatbin_;
  CompiledFile& file_;
  bool has_only_bitcode_ = false;
};

std::vector<CompiledFile> read_members(const Descriptor& in, Elf* archive, const std::string& name,
                                       const SymbolFilter& wanted, const OnFatbin& on_fatbin) {
  std::vector<CompiledFile> members;
  size_t end = SARMAG;
  for (Elf_Cmd command = ELF_C_READ_MMAP;;) {
    const ElfHandle member(elf_begin(in.get(), command, archive), elf_end);
    const Elf_Arhdr* header = member ? elf_getarhdr(member.get()) : nullptr;
    if (header == nullptr) break;
    end = elf_getbase(member.get()) + header->ar_size;
    const std::string member_name = header->ar_name;
    try {
      if (elf_kind(member.get()) == ELF_K_ELF) {
        ElfReader(member.get(), wanted, on_fatbin,
                  members.emplace_back(CompiledFile{fmt::format("{}({})", name, member_name)}))
            .read();
      } else if (!member_name.starts_with('/') &&
                 (member_name.ends_with(".o") || member_name.ends_with(".obj"))) {
        throw Error("it is no ELF object");
      }
    } catch (const Error& error) {
      throw Error("its member {}: {}", member_name, error.what());
    }
    command = elf_next(member.get());
  }
  const size_t size = bytes_of(archive).size();
  if (end != size && end + 1 != size) throw Error("it is cut short or damaged");
  return members;
}

}  // namespace

std::set<std::string> DeviceUnit::arch_numbers() const {
  std::set<std::string> numbers;
  for (const std::string& arch : archs) numbers.insert("sm_" + digits_of(arch));
  return numbers;
}

bool is_ptx(std::string_view start) { return ptx_header(start).has_value(); }

bool is_compiled(std::string_view start) {
  return start.starts_with(ELFMAG) || start.starts_with(ARMAG) || start.starts_with("!<thin>\n") ||
         is_fatbin(start) || is_ptx(start);
}

std::vector<CompiledFile> read_compiled(const fs::path& file, const std::string& name,
                                        const SymbolFilter& wanted, const OnFatbin& on_fatbin) {
  elf_version(EV_CURRENT);
  const Descriptor in = open_file(file, O_RDONLY);
  const ElfHandle elf(elf_begin(in.get(), ELF_C_READ_MMAP, nullptr), elf_end);
  if (!elf) throw Error("it is cut short or damaged");
  if (elf_kind(elf.get()) == ELF_K_AR) return read_members(in, elf.get(), name, wanted, on_fatbin);
  CompiledFile read{name};
  const std::string_view bytes = bytes_of(elf.get());
  if (elf_kind(elf.get()) == ELF_K_ELF) {
    ElfReader(elf.get(), wanted, on_fatbin, read).read();
  } else if (is_fatbin(bytes) || ptx_header(bytes)) {
    take_device_code(bytes, wanted, on_fatbin, read);
  } else {
    throw Error("{}", bytes.starts_with("!<thin>") ? "it is a thin archive; name its objects"
                                                   : "it is cut short or damaged");
  }
  return {read};
}

std::string demangled(const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return text && symbol.starts_with("_Z") ? text.get() : symbol;
}

}  // namespace curepro
