#include "workflow/hunt/targets.hpp"

#include "execute/gpu_lease.hpp"
#include "judge/signature.hpp"
#include "model/arch.hpp"

namespace curepro {

Kernel trivial_kernel() {
  return {.language = kernel::Language::ptx,
          .outputs = {kernel::Type::u32},
          .statements = {{kernel::Action::store, 0, nullptr, {kernel::Operand::fixed(1)}}}};
}

std::string equip_target(Context& context, Bench& bench, HuntTarget& target) {
  const Toolkit& toolkit = target.toolkit();
  if (!toolkit.damage.empty()) return "it is damaged: " + toolkit.damage;
  if (!has(toolkit.archs, target.arch)) return "it does not build for " + target.arch;
  if (target.gpu && context.machine->driver().cuda.major < toolkit.version.nvcc.major)
    return fmt::format("the driver, for CUDA {}, is too old for its code",
                       context.machine->driver().cuda.str());
  if (!target.builds_cpp()) {
    const BuiltKernels built = bench.build(target, {trivial_kernel()}, {.patience = 60});
    return built.failures.empty() ? ""
                                  : "it cannot build a trivial kernel: " +
                                        signature_of(built.failures.begin()->second).text;
  }
  const HostChoice choice = context.machine->choose_host(toolkit, "", {});
  target.toolchain.host = choice.host;
  const std::optional<Obstacle> obstacle =
      choice.obstacle ? choice.obstacle : context.machine->smoke_test(target.toolchain, {});
  return obstacle ? obstacle->text : "";
}

HuntTargets hunt_targets(Context& context, Bench& bench, const Toolkits& toolkits,
                         const Strings& archs, HuntPlace place, HuntReport& report) {
  std::vector<Gpu> gpus;
  if (place == HuntPlace::on_gpu || has(archs, arch_of_gpu))
    gpus = gpu_models(context.machine->driver().gpus);
  Strings wanted;
  for (const std::string& arch : archs) {
    if (arch != arch_of_gpu) add_once(wanted, arch);
  }
  for (const Gpu& gpu : gpus) {
    if (archs.empty() || has(archs, arch_of_gpu)) add_once(wanted, gpu.arch);
  }
  if (wanted.empty() && !archs.empty())
    throw Error("--arch gpu: there is no GPU: {}", context.machine->driver().problem);
  // The newest that every release from 11.8 on builds for, and so the one with the most operations.
  if (wanted.empty()) wanted = {"sm_90"};
  HuntTargets targets;
  for (const std::string& arch : wanted) {
    const Gpu* gpu = first_where(
        gpus, [&](const Gpu& one) { return arch_fit(arch, one.arch) == ArchFit::machine_code; });
    if (place == HuntPlace::on_gpu && gpu == nullptr) {
      report.add_gap(
          "",
          fmt::format("no GPU here runs machine code for {}; --compile-only and --pack need none",
                      arch));
      continue;
    }
    for (const ToolkitPtr& toolkit : toolkits) {
      HuntTarget target{{toolkit}, arch};
      if (place == HuntPlace::on_gpu) target.gpu = *gpu;
      const std::string problem = equip_target(context, bench, target);
      if (problem.empty()) targets.push_back(std::move(target));
      if (!problem.empty())
        report.add_gap("", fmt::format("{} is left out: {}", toolkit->name, problem));
    }
  }
  return targets;
}

}  // namespace curepro
