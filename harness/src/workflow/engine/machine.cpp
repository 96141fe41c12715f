#include "workflow/engine/machine.hpp"

#include "toolchain/carried_part.hpp"
#include "toolchain/gpu.hpp"
#include "toolchain/install/parts.hpp"
#include "toolchain/lone_part.hpp"
#include "workflow/engine/smoke_test.hpp"

namespace curepro {

LocalMachine::LocalMachine(Notify notify, Strings pass_env)
    : notify_(std::move(notify)),
      pass_env_(std::move(pass_env)),
      hosts_(notify_, MissingHost::install, variables_named(pass_env_)) {}

ToolkitPtr LocalMachine::install(const Release& release) {
  return installer().offering(release).empty() ? nullptr : installer().install(release);
}

Toolkits LocalMachine::parts() { return load_parts(); }

ToolkitPtr LocalMachine::install_part(const Release& release, const std::string& part) {
  return part_refusal(release, part).empty() ? installer().install_part(release, part) : nullptr;
}

ToolkitPtr LocalMachine::carry(const Toolkit& part, const ToolkitPtr& carrier) {
  return carry_part(part, carrier, [&](const std::string& name) {
    if (const auto obstacle = get_library(*carrier, name, Extent::headers))
      throw Error("{} came with no header, so {}", part.name, obstacle->text);
    const CudaLibraries here = libraries(*carrier);
    const fs::path& prefix = library_named(here, name)->prefix;
    return prefix.empty() ? carrier->include_dir : prefix / "include";
  });
}

std::optional<Obstacle> LocalMachine::smoke_test(const Toolchain& toolchain,
                                                 const Strings& pass_env) {
  return smoke_test_toolchain(toolchain, {.pass_env = pass_env});
}

const Driver& LocalMachine::driver() {
  std::call_once(driver_found_, [&] { driver_ = find_driver(); });
  return driver_;
}

Installer& LocalMachine::installer() {
  if (!installer_)
    installer_.emplace(notify_, [this](const Toolkit& toolkit) { require_smoke_test(toolkit); });
  return *installer_;
}

void LocalMachine::require_smoke_test(const Toolkit& toolkit) {
  const HostChoice choice = hosts_.choose(toolkit);
  if (choice.obstacle && !toolkit.pinned_host.empty()) throw Error("{}", choice.obstacle->text);
  if (choice.obstacle)
    return notify_.note(fmt::format("{} has had no smoke test, and will be skipped: {}",
                                    toolkit.name, choice.obstacle->text));
  notify_.progress(toolkit.name + ": building a trivial program");
  if (const auto failure = smoke_test({std::make_shared<Toolkit>(toolkit), choice.host}, pass_env_))
    throw Error("{} fails its smoke test: {}", toolkit.name, failure->text);
}

}  // namespace curepro
