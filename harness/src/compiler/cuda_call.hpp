#pragma once

#include <memory>
#include <set>

#include "compiler/tool_call.hpp"
#include "model/version.hpp"

namespace curepro {

/// `host` is any other. If its language is CUDA, it has a CUDA compiler that curepro does not know.
enum class CallCompiler { nvcc, clang_cuda, host };
enum class SourceLanguage { cuda, cxx, c, other };

/// A -D or a -U.
struct MacroFlag {
  std::string name;
  std::optional<std::string> value;  ///< nothing for -U, and "1" for -DNAME
};

/// What a call says for all of its sources, in whatever spelling, and also through -Xcompiler.
struct CallSettings {
  CallCompiler compiler = CallCompiler::nvcc;
  fs::path folder;
  /// Those that are in effect, in the usual spelling and with one value each: -std=c++20, -Iinc,
  /// -Xcompiler=-fPIC, -x=cu (also for nvcc_wrapper), -rdc=true (also for -dc).
  Strings flags;
  Strings long_flags;           ///< the same in their long spellings, for a pattern that has those
  std::set<std::string> archs;  ///< "sm_90" for machine code and PTX alike; none for the default
  /// "80" for compute_80, with no a or f; or "all", "all-major" or "native".
  std::set<std::string> virtual_archs;
  Paths quote_folders;      ///< searched first, and only for #include "..."
  Paths include_folders;    ///< in the order of the search
  Strings forced_includes;  ///< as written: looked for in `folder`, then as #include "..." does
  std::vector<MacroFlag> macros;  ///< in the order in which they take effect
  Strings unread_files;           ///< options files that were not read in, and may hold any flag

  /// What __CUDA_ARCH_LIST__ is made of with that nvcc. With no version, a call that names no
  /// architecture gives "default".
  std::set<std::string> arch_list(const std::optional<Version>& nvcc) const;
};

/// The compile of one source, as far as its command line tells.
struct CudaCall {
  fs::path source;
  SourceLanguage language = SourceLanguage::cuda;
  /// Never null. The sources of one call share them.
  std::shared_ptr<const CallSettings> settings = std::make_shared<CallSettings>();
};

/// One for each source of a call of nvcc, nvcc_wrapper, clang or a host compiler. It reads no
/// options file. Throws Error.
std::vector<CudaCall> cuda_calls_in(const ToolCall& call);

/// The version in a path such as /usr/local/cuda-12.4/bin/nvcc.
std::optional<Version> toolkit_named_by_path(std::string_view text);

}  // namespace curepro
