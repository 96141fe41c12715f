#include "binary/kernel_code.hpp"

#include <gelf.h>

#include "binary/compiled_file.hpp"
#include "binary/fatbin.hpp"
#include "model/arch.hpp"
#include "util/error.hpp"

namespace curepro {
namespace {

using OnSection = std::function<void(const GElf_Ehdr&, std::string_view, std::string_view)>;

void each_section(std::string bytes, const OnSection& use) {
  elf_version(EV_CURRENT);
  const std::unique_ptr<Elf, int (*)(Elf*)> elf(elf_memory(bytes.data(), bytes.size()), elf_end);
  GElf_Ehdr file{};
  size_t names = 0;
  if (!elf || gelf_getehdr(elf.get(), &file) == nullptr ||
      elf_getshdrstrndx(elf.get(), &names) != 0)
    throw Error("its machine code cannot be read");
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf.get(), section)) != nullptr;) {
    GElf_Shdr header{};
    const char* name = gelf_getshdr(section, &header) == nullptr
                           ? nullptr
                           : elf_strptr(elf.get(), names, header.sh_name);
    if (name != nullptr && header.sh_type != SHT_NOBITS && header.sh_offset <= bytes.size())
      use(file, name, std::string_view(bytes).substr(header.sh_offset, header.sh_size));
  }
}

class CodeReader {
 public:
  explicit CodeReader(std::vector<KernelFigures>& kernels) {
    for (KernelFigures& kernel : kernels) by_section_.emplace(".text." + kernel.symbol, &kernel);
  }

  void read(std::string_view bytes, const std::string& arch) {
    if (is_fatbin(bytes)) return read_fatbins(bytes);
    each_section(std::string(bytes), [&](auto& file, auto name, auto content) {
      if (name == ".nv_fatbin" || (name == "__nv_relfatbin" && file.e_type == ET_REL))
        read_fatbins(content);
      if (file.e_machine == EM_CUDA) take_section(file, std::string(name), content.size(), arch);
    });
  }

 private:
  void read_fatbins(std::string_view bytes) {
    for (const Fatbin& fatbin : fatbins_in(bytes)) {
      for (const FatbinImage& image : fatbin) {
        if (image.kind == ImageKind::cubin) read(image.content(GiB), image.arch);
      }
    }
  }

  void take_section(const GElf_Ehdr& file, const std::string& name, size_t size,
                    const std::string& arch) {
    for (auto [entry, end] = by_section_.equal_range(name); entry != end; ++entry) {
      KernelFigures& kernel = *entry->second;
      // A build for sm_90 and sm_90a has both, and older fat binaries do not tell them apart.
      const bool stands_in =
          kernel.code_size == 0 && (arch.empty() || arch_number(arch) == arch_number(kernel.arch));
      if (arch != kernel.arch && !stands_in) continue;
      kernel.code_size = size;
      kernel.provisional = file.e_type == ET_REL;
    }
  }

  std::multimap<std::string, KernelFigures*> by_section_;
};

/// For a name that is too long for the demangler.
std::string without_mangled_versions(std::string symbol) {
  static const Pattern versioned(R"((\d{2})(?:THRUST|CUB|_V)_\d{6})");
  while (const auto found = versioned.groups(symbol))
    symbol.erase(symbol.find((*found)[0]), 2 + std::stoul((*found)[1]));
  return symbol;
}

}  // namespace

void complete_kernels(std::vector<KernelFigures>& kernels, std::string_view output) {
  for (KernelFigures& kernel : kernels) kernel.name = kernel_name(kernel.symbol);
  if (!kernels.empty() && (is_fatbin(output) || output.starts_with(ELFMAG)))
    CodeReader(kernels).read(output, "");
}

bool same_machine_code(const std::string& one, const std::string& other) {
  const auto code_of = [](const std::string& cubin) {
    std::map<std::string, std::string> code;
    each_section(cubin, [&](auto& /*file*/, std::string_view name, std::string_view content) {
      if (name.starts_with(".text.")) code.emplace(name, content);
    });
    return code;
  };
  return code_of(one) == code_of(other);
}

std::string kernel_name(const std::string& symbol) {
  static const Pattern of_static(R"(\A(__nv_static_(\d{1,4})_))");
  static const Pattern versioned{std::string(versioned_namespace)};
  std::string plain = symbol;
  if (const auto prefix = of_static.groups(symbol))
    plain.erase(0, (*prefix)[1].size() + std::stoul((*prefix)[2]) + 1);
  const std::string name = demangled(plain);
  return name == plain ? without_mangled_versions(plain) : versioned.replace(name, "");
}

}  // namespace curepro
