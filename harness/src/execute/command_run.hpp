#pragma once

#include <set>

#include "execute/junit_reader.hpp"
#include "model/library.hpp"
#include "model/observation.hpp"
#include "model/toolchain.hpp"

namespace curepro {

/// One run of a user's command, with one toolchain before any other in its environment.
struct CommandOrder {
  Strings argv;
  Toolchain toolchain;      ///< with no toolkit, the command keeps the CUDA that it finds
  CudaLibraries libraries;  ///< all that the toolkit has
  double seconds = 0;       ///< 0 is no limit
  Clock clock = Clock::wall;
  /// By `file_clock_now`. What was built before this, the toolkit has not built.
  int64_t since = 0;
  fs::path home;          ///< its CUDA_HOME, if that is not to be the toolkit's own
  fs::path scratch;       ///< an empty folder, if a new one will not do
  Environment variables;  ///< set on top of all others
};

/// A file of another CUDA that a command used, or one that it asked for and the toolkit lacks.
struct Stray {
  enum class Kind { compiler, header, linked, loaded };
  Kind kind = Kind::compiler;
  fs::path file;        ///< a bare name, if it is not there
  fs::path user;        ///< the source that was compiled, or else the program
  std::string library;  ///< the one that the toolkit lacks, if that is the cause

  Extent extent() const { return kind == Kind::header ? Extent::headers : Extent::runtime; }
};

/// What the processes of a command, and no others, did with CUDA.
struct CommandUse {
  /// Sources that nvcc or ptxas of the toolkit compiled, or a host compiler with its headers.
  std::set<fs::path> compiled;
  std::map<fs::path, fs::path> made;  ///< the source of each file that those compiles write
  bool preprocessed = false;          ///< its nvcc got a source, and was asked for no code
  bool loaded_nvrtc = false;
  std::set<fs::path> assembled;    ///< the PTX files that any ptxas was started on
  bool sources_have_gone = false;  ///< all of `compiled`, as the probes of a `configure` do

  std::vector<Stray> strays;  ///< the first of each kind and library
  std::vector<Stray> sought;  ///< looked for, and never found, which may not have mattered
  fs::path bundled_nvrtc;     ///< another, which came with a dependency such as PyTorch
  fs::path leftover;          ///< older CUDA code of the project's, which it linked or ran
  fs::path privileged;        ///< a setuid program, which had to do without its rights

  std::set<fs::path> need_scratch;  ///< sources that include a file in $CUREPRO_SCRATCH
};

/// What happened in one run. It says nothing of what that means.
struct CommandRun {
  StepResult result;  ///< its output has "$CUREPRO_SCRATCH" for that folder
  CommandUse use;
  TestResults tests;           ///< by its JUnit files
  std::string damaged_report;  ///< why it has no `tests`, if one of those cannot be read
};

/// What StepRunner::run_command does on a real machine.
CommandRun run_user_command(const CommandOrder& order);

/// The CUDA_HOME that a command gets with that toolchain. That of a mix is made in `scratch`.
fs::path command_home(const Toolchain& toolchain, const CudaLibraries& libraries,
                      const fs::path& scratch);

/// Below a run's folder, its $CUREPRO_SCRATCH and $TMPDIR.
constexpr std::string_view command_scratch = "scratch";
constexpr std::string_view command_tmp = "tmp";

}  // namespace curepro
