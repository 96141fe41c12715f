#include "toolchain/python_compilers.hpp"

#include <set>

#include "model/part.hpp"
#include "toolchain/part_files.hpp"
#include "toolchain/platform.hpp"
#include "util/error.hpp"
#include "util/lists.hpp"
#include "util/pattern.hpp"

namespace curepro {
namespace {

/// How some packages come by a compiler.
struct SearchRule {
  Pattern packages;
  std::string part;
  /// Below a folder of packages, or after a slash below the root; the first that is there is
  /// taken. A library has none, since the loader takes it by its major version.
  Strings places;
  std::string purpose;
  std::string setting;
  bool is_needed = true;  ///< if the environment has none, it takes one from elsewhere
};

const std::vector<SearchRule>& search_rules() {
  static const std::vector<SearchRule> rules = [] {
    const Pattern triton(R"(\A(?:pytorch-)?triton(?:-nightly)?\z)");
    const Pattern torch(R"(\Atorch\z)");
    const Pattern jax(R"(\Ajax-cuda\d\d-plugin\z)");
    const Pattern cupy(R"(\Acupy(?:-cuda\d\d[x\d])?\z)");
    const Pattern numba(R"(\Anumba-cuda\z)");
    const Pattern bindings(R"(\Acuda-bindings\z)");
    const Strings of_triton{"triton/backends/nvidia/bin/ptxas", "triton/third_party/cuda/bin/ptxas",
                            "/bin/ptxas"};
    Strings of_torch{"torch/bin/ptxas"};
    append(of_torch, of_triton);
    const Strings blackwell{"triton/backends/nvidia/bin/ptxas-blackwell"};
    const std::string for_triton = "TRITON_PTXAS_PATH=FILE";
    const std::string for_blackwell = "TRITON_PTXAS_BLACKWELL_PATH=FILE";
    const std::string preload = "LD_PRELOAD=FILE";
    return std::vector<SearchRule>{
        {triton, "ptxas", of_triton, "", for_triton},
        {triton, "ptxas", blackwell, "sm_100 and later", for_blackwell, false},
        {torch, "ptxas", of_torch, "torch.compile", for_triton, false},
        {torch, "ptxas", blackwell, "torch.compile, sm_100 and later", for_blackwell, false},
        {torch, "nvrtc", {}, "kernels made at run time", preload},
        {torch, "nvjitlink", {}, "through cuSPARSE", preload, false},
        {jax,
         "ptxas",
         {"nvidia/cu13/bin/ptxas", "nvidia/cuda_nvcc/bin/ptxas", "/bin/ptxas"},
         "",
         "CUDA_ROOT=FOLDER"},
        {jax, "nvjitlink", {}, "", preload, false},
        {cupy, "nvrtc", {}, "", preload},
        {numba, "nvrtc", {}, "", preload},
        {numba, "nvjitlink", {}, "", preload},
        {bindings, "nvrtc", {}, "", preload, false},
        {bindings, "nvjitlink", {}, "", preload, false}};
  }();
  return rules;
}

/// The major version of CUDA that a package is for: 0 if any will do, and nothing if it is for
/// none.
std::optional<int> cuda_major_of(const PythonPackage& package) {
  if (package.name == "torch") {
    static const Pattern built_for(R"(^cuda\b[^=\n]*= *['"](\d\d)\.)");
    const fs::path file = package.base / "torch/version.py";
    if (!is_file(file)) return 0;
    const std::string major = built_for.capture(read_file(file));
    return major.empty() ? std::nullopt : std::optional(std::stoi(major));
  }
  static const Pattern in_name(R"(-cuda(\d\d))");
  static const Pattern in_version(R"(\A(\d\d)\.)");
  const std::string major = package.name == "cuda-bindings" ? in_version.capture(package.version)
                                                            : in_name.capture(package.name);
  return major.empty() ? 0 : std::stoi(major);
}

class CompilerSearch {
 public:
  explicit CompilerSearch(const PythonEnvironment& environment)
      : environment_(environment), packages_(packages_of(environment)) {}

  PythonCompilers result() && {
    search(environment_.package_folders);
    const std::string target = fmt::format("targets/{}-linux/", platform::nvidia);
    for (const std::string& folder : Strings{"bin", target + "bin", target + "lib", "lib"}) {
      for (const fs::path& file : list_folder(environment_.root / folder)) take(file);
    }
    for (const SearchRule& rule : search_rules()) {
      // pip and conda may both list one package.
      if (const PythonPackage* package = first_where(
              packages_, [&](auto& installed) { return rule.packages.found_in(installed.name); }))
        apply(rule, *package);
    }
    for (PythonCompiler& compiler : result_.found) credit_bundler(compiler);
    std::ranges::stable_sort(result_.found, {}, [](const PythonCompiler& compiler) {
      return std::ranges::find(lone_parts, compiler.part);
    });
    return std::move(result_);
  }

 private:
  void search(const Paths& folders) {
    const FoundFiles files = files_below(folders);
    for (const fs::path& file : files.found) take(file);
    for (const FoundFiles::Unreadable& lost : files.unreadable) {
      if (is_folder(lost.path) || !compiler_called(lost.path).empty())
        result_.gaps.push_back({lost.path, lost.reason});
    }
    // CuPy keeps what it bundles there.
    Paths bundles = files.hidden;
    std::erase_if(bundles, [&](const fs::path& folder) {
      return folder.filename() != ".data" || !searched_.insert(real_path(folder)).second;
    });
    if (!bundles.empty()) search(bundles);
  }

  PythonCompiler* found_at(const fs::path& file) {
    const fs::path real = real_path(file);
    return first_where(result_.found, [&](auto& compiler) { return compiler.file == real; });
  }

  void take(const fs::path& file) {
    const std::string part = compiler_called(file);
    if (part.empty() || !is_file(file) || found_at(file) != nullptr) return;
    PythonCompiler compiler{part, real_path(file)};
    if (compiler.file.parent_path().filename() == "stubs") return;
    try {
      compiler.build = build_written_in(compiler.file);
    } catch (const Error& error) {
      compiler.problem = trim(error.what());
    }
    for (const fs::path& name : {compiler.file, file}) {
      if (!compiler.shipped_by.empty()) break;
      if (const PythonPackage* owner =
              first_where(packages_, [&](auto& package) { return package.has_file(name); }))
        compiler.shipped_by = owner->title();
    }
    result_.found.push_back(std::move(compiler));
  }

  PythonCompiler* in_first_of(const Strings& places) {
    for (const std::string& place : places) {
      const bool is_below_root = place.starts_with('/');
      for (const fs::path& folder :
           is_below_root ? Paths{environment_.root} : environment_.package_folders) {
        const fs::path file = folder / place.substr(is_below_root ? 1 : 0);
        take(file);  // the search met only one of several hard links
        if (PythonCompiler* compiler = found_at(file)) return compiler;
      }
    }
    return nullptr;
  }

  /// A package's own copy, or else each that is for everyone.
  std::vector<PythonCompiler*> libraries_for(const PythonPackage& package, const std::string& part,
                                             int major) {
    std::vector<PythonCompiler*> fitting;
    for (PythonCompiler& library : result_.found) {
      if (library.part != part ||
          (major != 0 && library.problem.empty() && library.build.major != major))
        continue;
      if (library.shipped_by == package.title()) return {&library};
      if (!is_bundled(library)) fitting.push_back(&library);
    }
    return fitting;
  }

  void apply(const SearchRule& rule, const PythonPackage& package) {
    // numba-cuda loads its libraries through cuda-bindings.
    const PythonPackage* bindings =
        first_where(packages_, [](auto& installed) { return installed.name == "cuda-bindings"; });
    const std::optional<int> major =
        cuda_major_of(package.name == "numba-cuda" && bindings != nullptr ? *bindings : package);
    if (!major) return;
    std::vector<PythonCompiler*> used{in_first_of(rule.places)};
    if (rule.places.empty()) used = libraries_for(package, rule.part, *major);
    std::erase(used, nullptr);
    for (PythonCompiler* compiler : used)
      compiler->uses.push_back({package.title(), rule.purpose, rule.setting});
    if (used.empty() && rule.is_needed)
      result_.gaps.push_back(
          {package.title(),
           fmt::format("it compiles with {}{}, and the environment has none for it",
                       part_title(rule.part),
                       *major == 0 ? "" : fmt::format(" of CUDA {}", *major))});
  }

  /// It came with a package that is no part of CUDA.
  static bool is_bundled(const PythonCompiler& compiler) {
    static const Pattern of_cuda(R"(\A(?:nvidia-|cuda-|cudatoolkit|libnvjitlink))");
    return !compiler.shipped_by.empty() && !of_cuda.found_in(compiler.shipped_by);
  }

  static void credit_bundler(PythonCompiler& compiler) {
    if (compiler.uses.empty() && is_bundled(compiler))
      compiler.uses.push_back({compiler.shipped_by});
  }

  const PythonEnvironment& environment_;
  const std::vector<PythonPackage> packages_;
  std::set<fs::path> searched_;
  PythonCompilers result_;
};

}  // namespace

PythonCompilers compilers_in(const PythonEnvironment& environment) {
  return CompilerSearch(environment).result();
}

}  // namespace curepro
