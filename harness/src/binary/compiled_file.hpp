#pragma once

#include <functional>
#include <set>

#include "binary/fatbin.hpp"
#include "util/files.hpp"

namespace curepro {

/// The device code of one source file or, after a device link, of several.
struct DeviceUnit {
  std::set<std::string> archs;
  /// What its __CUDA_ARCH_LIST__ was made of, such as "80". It is only read where CUB is used.
  std::set<std::string> arch_list;
  std::set<Version> toolkits;  ///< each that it may be from
  bool has_code = false;       ///< the unit that nvcc adds to each link has none
  bool uses_cub = false;       ///< as Thrust's device code does

  /// "sm_90" for sm_90a, and for its machine code and PTX alike.
  std::set<std::string> arch_numbers() const;
};

struct Symbol {
  std::string name;
  bool is_shared = false;  ///< a linker or the loader keeps one definition of the name
};

/// `device_code` is a cubin, a fat binary or PTX, whose symbols are the names of its kernels.
enum class BinaryKind { object, library, plug_in, program, device_code };

/// What a file that a compiler or linker made holds. It is only ever read.
struct CompiledFile {
  std::string name;  ///< "libx.a(k.o)" for a member
  BinaryKind kind = BinaryKind::object;
  std::vector<DeviceUnit> units;
  std::vector<Symbol> symbols;  ///< the defined ones that were asked for
  bool has_local_symbols = false;
  bool defines_main = false;
  bool char_is_unsigned = false;  ///< as on Arm and POWER
  size_t identity = 0;            ///< equal for copies
};

using SymbolFilter = std::function<bool(std::string_view name)>;

/// Sees the images of each unit, which last only for the call.
using OnFatbin = std::function<void(const CompiledFile&, const DeviceUnit&, const Fatbin&)>;

bool is_ptx(std::string_view start);
/// Whether it starts as ELF, a static library, a fat binary or PTX does.
bool is_compiled(std::string_view start);

/// The file or, for a static library, each of its members. Throws an Error that says what is wrong
/// with it.
std::vector<CompiledFile> read_compiled(const fs::path& file, const std::string& name,
                                        const SymbolFilter& wanted, const OnFatbin& on_fatbin = {});

/// The name as in the source; unchanged if it cannot be demangled.
std::string demangled(const std::string& symbol);

}  // namespace curepro
