#include "cli/toolchains_add.hpp"

#include "cli/console.hpp"
#include "cli/toolchains_list.hpp"
#include "toolchain/identify.hpp"
#include "toolchain/lone_part.hpp"

namespace curepro {
namespace {

void add_whole_toolkit(const fs::path& place, const std::string& host, LocalMachine& machine,
                       Toolkits& added) {
  Toolkit toolkit = toolkit_at(place);
  if (!host.empty()) toolkit.pinned_host = machine.named_host(host).path;
  machine.require_smoke_test(toolkit);
  added.push_back(add_toolkit(toolkit));
  if (added.back()->root != toolkit.root)
    say(fmt::format("{} has the same tools and headers as {}, which serves for both",
                    place.string(), added.back()->name));
}

void add_one_part(const fs::path& file, const std::vector<ListedUse>& uses, Toolkits& added) {
  const ToolkitPtr listed = add_lone_part(file, uses);
  if (listed_place(*listed) != real_path(file))
    say(fmt::format("{} is the same as {}, which serves for both", file.string(), listed->name));
  if (!any_of(added, [&](const ToolkitPtr& other) { return other->name == listed->name; }))
    added.push_back(listed);
}

void refuse_host(const std::string& host, const fs::path& place) {
  if (!host.empty())
    throw Error("--host needs a whole toolkit, and {} gives only parts of one", place.string());
}

std::optional<fs::path> toolkit_in(const PythonEnvironment& environment) {
  Paths places{environment.root};
  append(places, environment.package_folders);
  const fs::path* place =
      first_where(places, [](const fs::path& one) { return toolkit_root(one).has_value(); });
  return place == nullptr ? std::nullopt : toolkit_root(*place);
}

void add_environment(const PythonEnvironment& environment, const std::string& host,
                     LocalMachine& machine, Toolkits& added) {
  const std::optional<fs::path> toolkit = toolkit_in(environment);
  if (!toolkit) refuse_host(host, environment.root);
  const PythonCompilers compilers = compilers_in(environment);
  forget_environment(environment.root);
  Strings failures;
  const auto attempt = [&](const std::function<void()>& add) {
    try {
      add();
    } catch (const Error& error) {
      failures.push_back(trim(error.what()));
    }
  };
  // Packages that want only ptxas bring nvcc along, with no runtime.
  if (const std::string lack = toolkit ? identify_toolkit(*toolkit).damage : "";
      !lack.empty() && host.empty() && !compilers.found.empty()) {
    say(fmt::format("{} has an nvcc, but no whole toolkit: {}", toolkit->string(), lack));
  } else if (toolkit) {
    attempt([&] { add_whole_toolkit(*toolkit, host, machine, added); });
  }
  for (const PythonCompiler& compiler : compilers.found) {
    std::vector<ListedUse> uses;
    for (const CompilerUse& use : compiler.uses) uses.push_back({environment.root, use});
    attempt([&] { add_one_part(compiler.file, uses, added); });
  }
  for (const auto& [name, reason] : compilers.gaps) say(fmt::format("{}: {}", name, reason));
  if (!toolkit && compilers.found.empty())
    throw Error("the Python environment {} has no nvcc, ptxas, NVRTC or nvJitLink",
                environment.root.string());
  if (!failures.empty()) throw Error("{}", join(failures, "\n"));
}

}  // namespace

void add_toolchains_at(const fs::path& place, const std::string& host, LocalMachine& machine,
                       Toolkits& added) {
  if (place.empty()) throw Error("an empty name is no folder; is a variable not set?");
  const std::optional<PythonEnvironment> environment = python_packages_at(place);
  // A conda prefix with nvcc and no Python is just a toolkit.
  if (environment && !(environment->package_folders.empty() && toolkit_root(place)))
    return add_environment(*environment, host, machine, added);
  const Paths parts = lone_parts_at(place);
  if (parts.empty()) return add_whole_toolkit(place, host, machine, added);
  refuse_host(host, place);
  for (const fs::path& file : parts) add_one_part(file, {}, added);
}

}  // namespace curepro
