#pragma once

#include <unordered_map>

#include "compiler/options.hpp"
#include "execute/command_run.hpp"
#include "library/leaks.hpp"
#include "util/os/process_watch.hpp"

namespace curepro {

/// The file that a call of nvcc makes of one of its sources, as the call would name it.
fs::path output_of(const Arguments& call, const fs::path& source);

/// Whether a file was last written before that time, which is by `file_clock_now`.
bool is_older(const fs::path& file, int64_t time);

/// Sorts what a command's processes do into what they took of the toolkit, of another CUDA and of
/// an earlier build. It looks at each file while the process waits, since a build may delete it.
class UseRecorder : public ProcessObserver {
 public:
  /// `home` is the command's CUDA_HOME, and `scratch` the folder of its run.
  UseRecorder(const CommandOrder& order, const fs::path& home, const fs::path& scratch);

  void starts(pid_t process, const Program& program) override;
  void loads(pid_t process, const fs::path& library) override;
  void looks_for(pid_t process, const fs::path& file) override;

  const CommandUse& use() const { return use_; }

 private:
  /// What a process is doing.
  struct Job {
    fs::path program;
    fs::path source;          ///< of a host compiler
    bool makes_code = false;  ///< of that source, and not on behalf of nvcc
    /// Until it opens its source, clang only reads each cuda.h that it finds for the version.
    bool preprocesses = false;
    bool links = false;
  };

  void take_nvcc(const Program& nvcc);
  void take_host_call(const Program& driver);
  void take_ptxas(const Program& ptxas);
  void take_header(const Job& compiler, const fs::path& file);
  void take_linked(const Program& linker, const fs::path& file);
  void take_built_file(const fs::path& file, const fs::path& folder);
  void note(std::vector<Stray>& list, Stray stray, const LibraryKind* kind) const;
  void seek(const Stray& stray, const LibraryKind* kind);
  void find(Stray::Kind as, const LibraryKind* kind);
  bool serves_a_dependency(const fs::path& library, const LibraryKind* kind) const;
  bool is_own_tool(const fs::path& file) const;
  bool is_stand_in(const fs::path& file) const;

  bool has_toolkit_;
  Trial trial_;
  fs::path home_;
  std::string generated_;  ///< how the path of a file in $CUREPRO_SCRATCH starts
  fs::path project_ = fs::current_path();
  int64_t since_;
  std::unordered_map<pid_t, Job> jobs_;
  std::unordered_map<std::string, CudaFile> headers_;
  std::map<fs::path, fs::path> host_outputs_;  ///< by source, until that includes CUDA
  std::set<fs::path> built_files_;
  std::set<std::pair<Stray::Kind, const LibraryKind*>> found_;
  CommandUse use_;
};

}  // namespace curepro
