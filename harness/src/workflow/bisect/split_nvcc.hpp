#pragma once

#include "util/files.hpp"

namespace curepro {

/// The hidden command that the stand-in nvcc starts.
constexpr std::string_view split_nvcc_command = "split-nvcc";

/// For a stand-in that leaves a call to the real tool.
[[noreturn]] void become(const fs::path& program, Strings words);

/// Whether CMake compiles the file only to learn about the compiler.
bool is_probe_of_cmake(const fs::path& source);

/// The text as it would be in any run: a build folder from mktemp has another name in each.
std::string without_run_folder(const std::string& text, const fs::path& run);

/// One compile that the user's build asked for.
struct SeenCompile {
  std::string name;  ///< the source's path or, if that goes with the run, a name for it in any run
  fs::path source;
  fs::path folder;
  Strings arguments;    ///< with options files read in
  bool failed = false;  ///< or did not end

  bool is_gone() const { return name != source; }
};

/// What the stand-in does in one run.
struct SplitPlan {
  Strings bad_sources;  ///< by name; these get the bad toolkit
  /// It takes an object from an earlier run with the same call. That is only a guess: a header may
  /// have changed, and a compile may write other files too.
  bool reuses = true;
};

/// A toolkit whose nvcc compiles some sources with one toolkit and the rest with another. All else
/// that it is asked goes to a third, which may be one of the two.
class SplitNvcc {
 public:
  /// The three CUDA_HOMEs. `work` is an empty folder.
  SplitNvcc(const fs::path& work, fs::path linker, fs::path good, fs::path bad);

  /// The CUDA_HOME for the user's command.
  fs::path home() const { return work_ / "cuda"; }
  /// Those that it leads to.
  Paths real_homes() const { return {linker_, good_, bad_}; }
  /// The same for each run, so that the calls are too.
  fs::path scratch() const { return work_ / "run"; }

  /// For the next run. It empties `scratch`.
  void prepare(const SplitPlan& plan) const;
  /// In that run, in the order of their names.
  std::vector<SeenCompile> compiles() const;

 private:
  fs::path work_;
  fs::path linker_;
  fs::path good_;
  fs::path bad_;
};

/// Does one call of that nvcc, and returns its exit status.
int run_split_nvcc(const fs::path& work, const Strings& arguments);

}  // namespace curepro
