#include "execute/entry_process.hpp"

#include <span>

#include "compiler/entry_reader.hpp"
#include "library/cuda_home.hpp"
#include "toolchain/home.hpp"

namespace curepro {
namespace {

/// nvcc adds the folder of CCCL by itself, as CMake does for host code.
Strings toolkit_header_folders(const Workspace& workspace) {
  const fs::path top = workspace.path() / toolkit_headers_mark;
  Strings folders{top};
  if (is_folder(top / "cccl")) folders.push_back(top / "cccl");
  for (const std::string& folder : workspace.library_folders("include"))
    folders.push_back(workspace.path() / folder);
  return folders;
}

bool is_of_toolkit(const fs::path& folder, const Trial& trial) {
  return is_inside(folder, real_path(trial.toolchain.toolkit->include_dir)) ||
         any_of(trial.libraries, [&](const CudaLibrary& library) {
           return !library.prefix.empty() && is_inside(folder, real_path(library.prefix));
         });
}

void steer_nvcc(const Workspace& workspace, Process& process) {
  const fs::path toolkit = workspace.path() / toolkit_link;
  Environment& variables = *process.environment;
  if (process.argv[0] == "nvcc") process.argv[0] = toolkit / "bin/nvcc";
  // nvcc_wrapper goes by these, and would hand a -v to the host compiler.
  variables["CUDA_ROOT"] = toolkit;
  variables["PATH"] = (toolkit / "bin").string() + ":" + variables["PATH"];
  variables["NVCC_PREPEND_FLAGS"] = "-v " + variables["NVCC_PREPEND_FLAGS"];
  append(process.argv, {"-ccbin", workspace.path() / host_link /
                                      workspace.trial().toolchain.host.path.filename()});
  for (const std::string& folder : workspace.library_folders("include"))
    process.argv.push_back("-I" + (workspace.path() / folder).string());
}

}  // namespace

Process entry_process(const Workspace& workspace, const Step& step, const Environment& passed) {
  const Trial& trial = workspace.trial();
  const BuildEntry& entry = *trial.variant->build.entry;
  Process process{.argv = {step.argv[0]}, .folder = entry.folder, .environment = entry.variables};
  process.environment->merge(workspace.environment(harmless_variables(passed, entry.folder)));
  Strings& argv = process.argv;
  // A precompiled header holds the CUDA that it was made with, and is used only if it comes first.
  if (const fs::path first = workspace.path() / ".curepro/first.h"; !entry.runs_nvcc()) {
    write_file(first, "");
    append(argv, {"-include", first});
  }
  for (const std::string& word : std::span(step.argv).subspan(1)) {
    if (word != toolkit_headers_mark) {
      argv.push_back(word);
      continue;
    }
    const std::string option = argv.back();
    argv.pop_back();
    for (const std::string& folder : toolkit_header_folders(workspace))
      append(argv, {option, folder});
  }
  if (entry.runs_nvcc()) steer_nvcc(workspace, process);
  if (entry.compiler == EntryCompiler::clang_cuda)
    argv.push_back(
        "--cuda-path=" +
        cuda_home(trial.toolchain, trial.libraries, cache_path(CachePart::cuda_homes)).string());
  for (const std::string& folder : entry.other_cuda_folders) {
    // gcc searches a folder that is named twice only in its later place.
    if (is_of_toolkit(real_path(folder), trial)) continue;
    append(argv, entry.runs_nvcc() ? Strings{"-Xcompiler", "-idirafter," + folder}
                                   : Strings{"-idirafter", folder});
  }
  if (workspace.would_find_foreign_nvtx(step) && entry.compiler != EntryCompiler::host)
    argv.emplace_back("-DNVTX_DISABLE=");
  const fs::path list = workspace.path() / dependency_file;
  if (workspace.host_lists_headers()) {
    (*process.environment)["SUNPRO_DEPENDENCIES"] = list;
  } else {
    append(argv, {entry.only_lists_headers ? "-M" : "-MD", "-MF", list});
  }
  if (!entry.only_lists_headers) append(argv, {"-o", workspace.path() / step.output});
  return process;
}

}  // namespace curepro
