#include "compiler/option_table.hpp"

#include <unordered_map>

#include "util/lists.hpp"

namespace curepro {
namespace {
namespace option_rows {

using enum Takes;
using enum Meaning;
constexpr bool joined = true;

// clang-format off
// All that `nvcc --help` lists in any release, which a test checks, and some that it hides.
constexpr OptionRow nvcc[]{
    {"-E", "--preprocess", nothing, stage},
    {"-ptx", "", nothing, stage},
    {"-cubin", "", nothing, stage},
    {"-fatbin", "", nothing, stage},
    {"-ltoir", "", nothing, stage},
    {"-optix-ir", "", nothing, stage},
    {"-tilebc", "", nothing, stage},
    {"-tilecubin", "", nothing, stage},
    {"-tilefatbin", "", nothing, stage},
    {"-cuda", "", nothing, stage},
    {"-c", "--compile", nothing, stage},
    {"-dc", "--device-c", nothing, stage},
    {"-dw", "--device-w", nothing, stage},
    {"-dlink", "--device-link", nothing, stage},
    {"-lib", "", nothing, stage},
    {"-link", "", nothing, stage},
    {"-shared", "", nothing, stage},
    {"-M", "--generate-dependencies", nothing, query},
    {"-MM", "--generate-nonsystem-dependencies", nothing, query},
    {"-dryrun", "", nothing, query},
    {"-clean", "--clean-targets", nothing, query},
    {"-h", "--help", nothing, query},
    {"-V", "--version", nothing, query},
    {"-arch-ls", "--list-gpu-arch", nothing, query},
    {"-code-ls", "--list-gpu-code", nothing, query},
    {"-run", "", nothing, run},
    {"-run-args", "", list, run},
    {"-x", "", value, language},
    {"-arch", "--gpu-architecture", value, architecture},
    {"-code", "--gpu-code", list, architecture},
    {"-gencode", "--generate-code", value, architecture},
    {"-D", "--define-macro", list, define, joined},
    {"-U", "--undefine-macro", list, undefine, joined},
    {"-I", "--include-path", list, header_folder, joined},
    {"-isystem", "--system-include", list, header_folder},
    {"-include", "--pre-include", list, forced_include},
    {"-L", "--library-path", list, library_folder, joined},
    {"-l", "--library", list, library, joined},
    {"-optf", "--options-file", list, options_file},
    {"-ldir", "--libdevice-directory", value, input},
    {"-arbin", "--archiver-binary", value, input},
    {"-apply-controls", "", value, input},
    {"-ccbin", "--compiler-bindir", value, host_compiler},
    {"-o", "--output-file", value, output},
    {"-odir", "--output-directory", value, output},
    {"-MD", "--generate-dependencies-with-compile", nothing, dependencies},
    {"-MMD", "--generate-nonsystem-dependencies-with-compile", nothing, dependencies},
    {"-MF", "--dependency-output", value, dependencies},
    {"-MT", "--dependency-target-name", value, dependencies},
    {"-MP", "--generate-dependency-targets", nothing, dependencies},
    {"-keep", "", nothing, side_output},
    {"-keep-dir", "", value, side_output},
    {"-save-temps", "", nothing, side_output},
    {"-time", "", value, side_output},
    {"-fdevice-time-trace", "", value, side_output},
    {"-v", "--verbose", nothing, messages},
    {"-v2", "--verbose2", nothing, messages},
    {"-Xcompiler", "--compiler-options", list, forward, false, Reader::host},
    {"-Xlinker", "--linker-options", list, forward, false, Reader::linker},
    {"-Xnvlink", "--nvlink-options", list, forward, false, Reader::nvlink},
    {"-Xptxas", "--ptxas-options", list, forward, false, Reader::ptxas},
    {"-Xarchive", "--archive-options", list, forward},
    {"-Xcicc", "--cicc-options", list, forward},
    {"-Xcudafe", "--cudafe-options", list, forward},
    {"-Xfatbin", "--fatbin-options", list, forward},
    {"-Xnvasm", "--nvasm-options", list, forward},
    {"-Xnvdisasm", "--nvdisasm-options", list, forward},
    {"-Xnvprune", "--nvprune-options", list, forward},
    {"-Xtileiras", "--tileiras-options", list, forward},
    // Settings that take a value.
    {"-brief-diag", "--brief-diagnostics", value}, {"-cl-version", "", value},
    {"-compress-mode", "", value}, {"-cudadevrt", "", value}, {"-cudart", "", value},
    {"-ddp", "--dependency-drive-prefix", value}, {"-default-stream", "", value},
    {"-device-entity-has-hidden-visibility", "", value}, {"-device-stack-protector", "", value},
    {"-diag-error", "", list}, {"-diag-suppress", "", list}, {"-diag-warn", "", list},
    {"-dopt", "", value}, {"-dp", "--drive-prefix", value}, {"-dQ", "--version-ident", value},
    {"-e", "--entries", list}, {"-fdevice-sanitize", "", value},
    {"-fdevice-time-trace-granularity", "", value}, {"-fmad", "", value},
    {"-fmax-errors", "", value}, {"-frandom-seed", "", value},
    {"-ftemplate-backtrace-limit", "", value}, {"-ftemplate-depth", "", value}, {"-ftz", "", value},
    {"-hls", "--host-linker-script", value}, {"-idp", "--input-drive-prefix", value},
    {"-jtd", "--jump-table-density", value}, {"-m", "--machine", value},
    {"-maxrregcount", "", value}, {"-O", "--optimize", value, setting, joined},
    {"-Ofc", "--Ofast-compile", value}, {"-opt-info", "--optimization-info", list},
    {"-prec-div", "", value}, {"-prec-sqrt", "", value}, {"-qpp-config", "", value},
    {"-rdc", "--relocatable-device-code", value}, {"-sanitize", "", value},
    {"-split-compile", "", value}, {"-split-compile-extended", "", value},
    {"-static-global-template-stub", "", value}, {"-std", "", value}, {"-stdlib", "", value},
    {"-t", "--threads", value, setting, joined}, {"-target-dir", "--target-directory", value},
    {"-tile-preview", "", value}, {"-Werror", "", list},
    // Settings that take none.
    {"-allow-unsupported-compiler"}, {"-astoolspatch", "--compile-as-tools-patch"},
    {"-aug-hls", "--augment-host-linker-script"}, {"-concat"}, {"-dlto", "--dlink-time-opt"},
    {"-enable-tile"}, {"-err-no", "--display-error-number"}, {"-ewp", "--extensible-whole-program"},
    {"-expt-extended-lambda"}, {"-expt-relaxed-constexpr"}, {"-extended-lambda"},
    {"-extra-device-vectorization"}, {"-fdevice-syntax-only"}, {"-force-cl-env-setup"},
    {"-forward-unknown-opts"}, {"-forward-unknown-to-host-compiler"},
    {"-forward-unknown-to-host-linker"}, {"-g", "--debug"}, {"-G", "--device-debug"},
    {"-gen-opt-lto"}, {"-jobserver"}, {"-keep-device-functions"}, {"-legacy-launch-seq"},
    {"-limit-fold-fp"}, {"-lineinfo", "--generate-line-info"}, {"-lto"}, {"-m64"},
    {"-no-align-double"}, {"-no-compress"}, {"-no-err-no", "--no-display-error-number"},
    {"-nodlink", "--no-device-link"}, {"-noeh", "--no-exceptions"},
    {"-nohdinitlist", "--no-host-device-initializer-list"},
    {"-nohdmoveforward", "--no-host-device-move-forward"}, {"-noprof", "--dont-use-profile"},
    {"-objtemp", "--objdir-as-tempdir"}, {"-pg", "--profile"}, {"-prune"},
    {"-r", "--relocatable-link"}, {"-reloc-ptx", "--relocatable-ptx"},
    {"-res-usage", "--resource-usage"}, {"-restrict"}, {"-safety-compat", "--safety-compatibility"},
    {"-simt-only"}, {"-skip-ptx-semantics-check"}, {"-src-in-ptx", "--source-in-ptx"},
    {"-tile-only"}, {"-use-local-env"}, {"-use_fast_math"}, {"-utf-8"},
    {"-w", "--disable-warnings"}, {"-Wconversion"}, {"-Wdefault-stream-launch"},
    {"-Wext-lambda-captures-this"}, {"-Wmissing-launch-bounds"}, {"-Wno-deprecated-declarations"},
    {"-Wno-deprecated-gpu-targets"}, {"-Wreorder"}, {"-r", "--host-relocatable-link"},
};

// Of the other programs, only the options that name a file, or whose value may be the next word.
constexpr OptionRow host[]{
    {"-E", "--preprocess", nothing, stage},
    {"-S", "--assemble", nothing, stage},
    {"-c", "--compile", nothing, stage},
    {"-shared", "", nothing, stage},
    {"-M", "--dependencies", nothing, query},
    {"-MM", "--user-dependencies", nothing, query},
    {"-fsyntax-only", "", nothing, query},
    {"-###", "", nothing, query},
    {"--version", "", nothing, query},
    {"-x", "--language", value, language, joined},
    {"--cuda-gpu-arch", "--offload-arch", value, architecture},
    {"-D", "--define-macro", value, define, joined},
    {"-U", "--undefine-macro", value, undefine, joined},
    {"-I", "--include-directory", value, header_folder, joined},
    {"-iquote", "", value, header_folder, joined},
    {"-isystem", "", value, header_folder, joined},
    {"-isystem-after", "", value, header_folder},
    {"-cxx-isystem", "", value, header_folder, joined},
    {"-idirafter", "--include-directory-after", value, header_folder, joined},
    {"-include", "", value, forced_include, joined},
    {"-imacros", "", value, forced_include, joined},
    {"-include-pch", "", value, precompiled_header},
    {"-L", "--library-directory", value, library_folder, joined},
    {"-l", "", value, library, joined},
    {"@", "", attached, options_file},
    {"-B", "--prefix", value, input, joined},
    {"-T", "", value, input},
    {"-isysroot", "--sysroot", value, input},
    {"-iprefix", "", value, input},
    {"-iwithprefix", "", value, input},
    {"-iwithprefixbefore", "", value, input},
    {"-ivfsoverlay", "", value, input},
    {"-imultiarch", "", value, input},
    {"-imultilib", "", value, input},
    {"-specs", "", value, input},
    {"-fplugin", "", value, input},
    {"--cuda-path", "", value, toolkit},
    {"--ptxas-path", "", value, toolkit},
    {"-o", "--output", value, output, joined},
    {"-MD", "--write-dependencies", nothing, dependencies},
    {"-MMD", "--write-user-dependencies", nothing, dependencies},
    {"-MG", "--print-missing-file-dependencies", nothing, dependencies},
    {"-MP", "", nothing, dependencies},
    {"-MF", "", value, dependencies, joined},
    {"-MT", "", value, dependencies, joined},
    {"-MQ", "", value, dependencies, joined},
    {"-fdeps-", "", attached, dependencies},
    {"-dependency-dot", "", value, side_output},
    {"-dependency-file", "", value, dependencies},
    {"-MJ", "", value, side_output, joined},
    {"-aux-info", "", value, side_output},
    {"-dumpbase", "", value, side_output},
    {"-dumpbase-ext", "", value, side_output},
    {"-dumpdir", "", value, side_output},
    {"-gen-cdb-fragment-path", "", value, side_output},
    {"-index-store-path", "", value, side_output},
    {"-serialize-diagnostics", "", value, side_output},
    {"-fcallgraph-info", "", attached, side_output},
    {"-fcrash-diagnostics-dir", "", attached, side_output},
    {"-fdiagnostics-add-output", "", attached, side_output},
    {"-fdiagnostics-set-output", "", attached, side_output},
    {"-fdump-", "", attached, side_output},
    // These three are for C++20 modules, each of which writes a file for those that import it.
    {"-fmodule-mapper", "", attached, side_output},
    {"-fmodules-ts", "", nothing, side_output},
    {"-fmodule-output", "", attached, side_output},
    {"-fmodules-cache-path", "", attached, side_output},
    {"-fopt-info", "", attached, side_output},
    {"-foptimization-record-", "", attached, side_output},
    {"-fproc-stat-report", "", attached, side_output},
    {"-fprofile-note", "", attached, side_output},
    {"-fsave-optimization-record", "", attached, side_output},
    {"-fstack-usage", "", attached, side_output},
    {"-fthin-link-bitcode", "", attached, side_output},
    {"-ftime-trace", "", attached, side_output},
    {"-save-stats", "", attached, side_output},
    {"-save-temps", "", attached, side_output},
    {"-time", "", attached, side_output},
    {"-v", "--verbose", nothing, messages},
    {"-fcolor-diagnostics", "", attached, messages},
    {"-fdiagnostics-color", "", attached, messages},
    {"-fdiagnostics-format", "", attached, messages},
    {"-fmessage-length", "", attached, messages},
    {"-Wp,", "", attached, forward, false, Reader::preprocessor},
    {"-Wa,", "", attached, forward, false, Reader::assembler},
    {"-Wl,", "", attached, forward, false, Reader::linker},
    {"-Xpreprocessor", "", value, forward, false, Reader::preprocessor},
    {"-Xclang", "", value, forward, false, Reader::preprocessor},
    {"-Xassembler", "--for-assembler", value, forward, false, Reader::assembler},
    {"-Xlinker", "--for-linker", value, forward, false, Reader::linker},
    {"-Xarch_host", "", value, forward, false, Reader::host},
    {"-Xarch_device", "", value, forward, false, Reader::host},
    {"-Xcuda-ptxas", "", value, forward, false, Reader::ptxas},
    {"-mllvm", "", value, forward},
    {"-O", "", attached}, {"-std", "", value}, {"-target", "", value}, {"--param", "", value},
    {"-u", "", value}, {"-z", "", value},
};

// Behind -Wp, and -Xclang, where -MD takes the file's name.
constexpr OptionRow preprocessor[]{
    {"-MD", "", value, dependencies},
    {"-MMD", "", value, dependencies},
    {"-diagnostic-log-file", "", value, side_output},
    {"-header-include-file", "", value, side_output},
    {"-opt-record-file", "", value, side_output},
    {"-serialize-diagnostic-file", "", value, side_output},
    {"-stats-file", "", value, side_output},
};

constexpr OptionRow assembler[]{
    {"@", "", attached, options_file},
    {"-o", "", value, output, joined},
    {"-MD", "", value, dependencies},
    {"-a", "", attached, side_output},
};

constexpr OptionRow linker[]{
    {"@", "", attached, options_file},
    {"-L", "--library-path", value, library_folder, joined},
    {"-l", "--library", value, library, joined},
    {"-T", "--script", value, input},
    {"-version-script", "", value, input},
    {"-o", "--output", value, output},
    {"-dependency-file", "", value, dependencies},
    {"-Map", "", value, side_output},
    {"-out-implib", "", value, side_output},
};

constexpr OptionRow ptxas[]{
    {"-arch", "--gpu-name", value, architecture},
    {"-optf", "--options-file", list, options_file},
    {"-apply-controls", "", value, input},
    {"-o", "--output-file", value, output},
    {"-m", "--machine", value}, {"-m64"},
    {"-O", "--opt-level", value, setting, joined},
    {"-e", "--entry", list},
    {"-maxntid", "", list},
    {"-sanitize", "", value},
    {"-c", "--compile-only"},
    {"-ewp", "--extensible-whole-program"},
    {"-astoolspatch", "--compile-as-tools-patch"},
    {"-lineinfo", "--generate-line-info"},
    {"-v", "--verbose"},
    {"-w", "--disable-warnings"},
    {"-Werror", "--warning-as-error"},
    {"-Ofc", "--Ofast-compile", value},
    {"-g", "--device-debug"},
};

constexpr OptionRow nvlink[]{
    {"-optf", "--options-file", list, options_file},
    {"-L", "--library-path", list, library_folder, joined},
    {"-l", "--library", list, library, joined},
    {"-o", "--output-file", value, output},
    {"-register-link-binaries", "", value, side_output},
    {"-time", "", value, side_output},
};

// cudafe++, cicc and LLVM.
constexpr OptionRow other[]{
    {"-o", "--output", value, output},
    {"-error_output", "", value, side_output},
    {"-gen_c_file_name", "", value, side_output},
    {"-info-output-file", "", value, side_output},
    {"-list", "", value, side_output},
    {"-xref", "", value, side_output},
};
// clang-format on

}  // namespace option_rows

/// The rows of one program, arranged for looking words up.
class OptionIndex {
 public:
  explicit OptionIndex(Reader reader) {
    for (const OptionRow& row : options_of(reader)) {
      by_name_.emplace(row.name, &row);
      by_name_.emplace(row.long_spelling(), &row);
      if (row.joins || row.takes == Takes::attached) prefixes_.push_back(&row);
    }
  }

  const OptionRow* named(std::string_view word) const {
    const std::string name(word.substr(0, word.find('=')));
    const auto found = by_name_.find(name);
    if (found == by_name_.end()) return nullptr;
    return name == word || found->second->takes != Takes::nothing ? found->second : nullptr;
  }

  const OptionRow* starting(std::string_view word) const {
    const auto* found =
        first_where(prefixes_, [&](const OptionRow* row) { return word.starts_with(row->name); });
    return found == nullptr ? nullptr : *found;
  }

 private:
  std::unordered_map<std::string, const OptionRow*> by_name_;
  std::vector<const OptionRow*> prefixes_;
};

}  // namespace

bool OptionRow::adds_up() const {
  using enum Meaning;
  if (name == "-arch" || name == "-O" || name == "-std") return false;
  return takes == Takes::list || takes == Takes::attached || name == "--param" ||
         has(std::array{architecture, define, undefine, header_folder, forced_include,
                        library_folder, library, input, forward},
             meaning);
}

std::span<const OptionRow> options_of(Reader reader) {
  using namespace option_rows;
  static constexpr std::array<std::span<const OptionRow>, 8> in_order{
      nvcc, host, preprocessor, assembler, linker, ptxas, nvlink, other};
  return in_order.at(static_cast<size_t>(reader));
}

const OptionRow* option_spelled(std::string_view word, Reader reader) {
  static const std::vector<OptionIndex> indexes = [] {
    std::vector<OptionIndex> all;
    for (int one = 0; one <= static_cast<int>(Reader::other); ++one)
      all.emplace_back(static_cast<Reader>(one));
    return all;
  }();
  if (!word.starts_with('-') && !word.starts_with('@')) return nullptr;
  const OptionIndex& own = indexes[static_cast<size_t>(reader)];
  if (const OptionRow* row = own.named(word)) return row;
  // A name goes before a prefix: -time is no -t.
  const bool hands_on = reader == Reader::nvcc || reader == Reader::preprocessor;
  const OptionIndex& next = hands_on ? indexes[static_cast<size_t>(Reader::host)] : own;
  if (const OptionRow* row = next.named(word)) return row;
  const OptionRow* row = own.starting(word);
  return row != nullptr ? row : next.starting(word);
}

std::span<const OutputKind> output_kinds() {
  static const std::vector<OutputKind> kinds{{Emit::preprocessed, {"-E"}, ".ii"},
                                             {Emit::ptx, {"-ptx"}, ".ptx"},
                                             {Emit::cubin, {"-cubin"}, ".cubin"},
                                             {Emit::fatbin, {"-fatbin"}, ".fatbin"},
                                             {Emit::ltoir, {"-ltoir"}, ".ltoir"},
                                             {Emit::optix_ir, {"-optix-ir"}, ".optixir"},
                                             {Emit::object, {"-c", "-dc", "-dw"}, ".o"},
                                             {Emit::device_link, {"-dlink"}, ".o"},
                                             {Emit::static_library, {"-lib"}, ".a"},
                                             {Emit::shared_library, {"-shared"}, ".so"},
                                             {Emit::program, {}, ""}};
  return kinds;
}

const OutputKind& output_kind(Emit emit) {
  return *std::ranges::find(output_kinds(), emit, &OutputKind::emit);
}

}  // namespace curepro
