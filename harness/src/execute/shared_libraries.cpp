#include "execute/shared_libraries.hpp"

#include "execute/workspace.hpp"
#include "library/leaks.hpp"
#include "plan/steps.hpp"
#include "toolchain/library_kinds.hpp"
#include "util/lists.hpp"

namespace curepro {

std::map<std::string, fs::path> shared_libraries(const fs::path& program,
                                                 const std::string& library_path) {
  static const Pattern found(R"(\A\s*(\S+) => (/.*) \(0x[0-9a-f]+\)\z)");
  static const Pattern stays(
      R"(\A(?:lib(?:c|m|dl|rt|pthread|util|resolv|cuda|nvidia-.*)\.so|/|ld-linux))");
  // With this variable the loader lists the libraries, and does not start the program.
  const Environment trace{{"LD_TRACE_LOADED_OBJECTS", "1"}, {"LD_LIBRARY_PATH", library_path}};
  std::map<std::string, fs::path> libraries;
  for (const std::string& line : lines_of(
           run_checked({.argv = {program}, .environment = trace, .limits = {.seconds = 60}}))) {
    const auto parts = found.groups(line);
    if (parts && !stays.found_in((*parts)[1])) libraries[(*parts)[1]] = (*parts)[2];
  }
  return libraries;
}

namespace {

/// What the loader's list leaves out: what NVRTC opens by itself, and any library that the case
/// names and may open by hand.
void add_opened_libraries(const Trial& trial, std::map<std::string, fs::path>& libraries) {
  static const Pattern soname(R"(\A(?:libnvrtc-builtins\.so\.\d+\.\d+|lib[^.]+\.so\.\d+)\z)");
  const bool has_nvrtc =
      any_of(libraries, [](auto& library) { return library.first.starts_with("libnvrtc."); });
  for (const CudaLibrary& library : trial.libraries) {
    const bool is_wanted =
        has(trial.variant->needs.libraries, library.name) || (has_nvrtc && library.name == "nvrtc");
    if (!is_wanted || library_kind(library.name).is_of_driver()) continue;
    const fs::path folder =
        library.prefix.empty() ? trial.toolchain.toolkit->library_dir : library.prefix / "lib";
    for (const fs::path& file : list_folder(folder)) {
      const std::string name = file.filename();
      if (soname.found_in(name) && kind_of_binary(name) == &library_kind(library.name))
        libraries.emplace(name, file);
    }
  }
}

}  // namespace

void bundle_libraries(BuiltCell& built) {
  Environment passed = variables_named(built.cell.overlay.pass_env);
  for (size_t i = 0; i < built.programs.size(); ++i) {
    Files& files = built.programs[i];
    if (files.empty()) continue;
    const Trial& trial = built.cell.trials[i];
    const Workspace workspace(trial, files, Phase::run);
    const fs::path program =
        workspace.path() / build_steps(trial, built.cell.overlay).back().output;
    auto libraries =
        shared_libraries(program, workspace.library_path() + ":" + passed["LD_LIBRARY_PATH"]);
    add_opened_libraries(trial, libraries);
    for (const auto& [name, path] : libraries) {
      // Once in the pack, another CUDA's could no longer be told from the toolkit's own.
      if (!built.observed.obstacle)
        built.observed.obstacle = audit_loaded(trial, path, workspace.path());
      if (!files.contains(name))
        files[fmt::format("{}/{}", bundled_libraries, name)] = {read_file(path),
                                                                FileMode::executable};
    }
  }
}

}  // namespace curepro
