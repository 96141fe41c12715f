#pragma once

#include <span>

#include "model/case.hpp"

namespace curepro {

/// A program that takes options. `host` is gcc or clang, and `other` is any other tool of nvcc's.
enum class Reader { nvcc, host, preprocessor, assembler, linker, ptxas, nvlink, other };

enum class Takes {
  nothing,
  value,     ///< after a `=`, or as the next word
  list,      ///< the same, divided at commas
  attached,  ///< whatever follows in the same word, which may be nothing
};

/// What an option is about, as far as curepro has to know. The options that write files are
/// `output`, `dependencies` and `side_output`.
enum class Meaning {
  setting,  ///< changes how code is compiled or linked, and names no file
  stage,    ///< says what to make, as -c does
  query,    ///< makes no code, as --version, --dryrun and -M do
  run,      ///< starts the program
  language,
  architecture,
  define,
  undefine,
  header_folder,
  forced_include,
  precompiled_header,
  library_folder,
  library,
  options_file,
  input,  ///< names any other file or folder that is read
  host_compiler,
  toolkit,       ///< tells clang where CUDA is
  output,        ///< -o and -odir
  dependencies,  ///< writes or shapes a list of headers
  side_output,   ///< writes any other file
  messages,      ///< changes only what is printed
  forward,       ///< hands its values to another tool
};

/// One option of one program.
struct OptionRow {
  std::string_view name;       ///< the usual spelling, as in -I
  std::string_view long_name;  ///< if empty, the name with one more dash
  Takes takes = Takes::nothing;
  Meaning meaning = Meaning::setting;
  bool joins = false;                ///< the value may follow with no `=`, as in -Iinclude
  Reader passes_to = Reader::other;  ///< of a `forward`

  std::string long_spelling() const {
    return long_name.empty() ? "-" + std::string(name) : std::string(long_name);
  }
  /// Whether each use counts. Otherwise the last one wins.
  bool adds_up() const;
};

std::span<const OptionRow> options_of(Reader reader);

/// The row for a word, which may hold a value too; null if there is none. What nvcc or the
/// preprocessor does not know is looked up as the host compiler's, which is who gets it from
/// nvcc_wrapper and under -forward-unknown-to-host-compiler.
const OptionRow* option_spelled(std::string_view word, Reader reader);

/// How nvcc is asked for one kind of output, and how that is named.
struct OutputKind {
  Emit emit;
  Strings flags;  ///< the usual one first
  std::string extension;
};
std::span<const OutputKind> output_kinds();
const OutputKind& output_kind(Emit emit);

}  // namespace curepro
