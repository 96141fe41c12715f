#include "kernel/print.hpp"
#include "util/hash.hpp"
#include "util/os/scratch.hpp"
#include "util/shell.hpp"
#include "workflow/hunt/elsewhere.hpp"
#include "workflow/hunt/pack_parts.hpp"
#include "workflow/hunt/targets.hpp"
#include "workflow/remote/pack_file.hpp"

namespace curepro {

namespace {

constexpr const char* hunt_manifest = "hunt.json";

std::string digest_of(const Kernels& kernels) {
  const bool is_ptx = kernels.at(0).language == kernel::Language::ptx;
  return short_hash(is_ptx ? kernel::ptx_file(kernels, "", "") : kernel::cpp_file(kernels));
}

class HuntPacker {
 public:
  bool add(const HuntTarget& target, const Batch& batch, const BuiltKernels& built) {
    if (built.modules.empty()) return true;
    Json stored{{"toolchain", target.toolkit().name},
                {"numbers", batch.numbers},
                {"digest", digest_of(batch.kernels)}};
    const std::lock_guard lock(mutex_);
    for (const Module& module : built.modules) {
      const std::string name = fmt::format("{}.cubin", entries_.size());
      entries_.emplace_back(name, module.cubin);
      stored["modules"][name] = module.entries;
      size_ += module.cubin.size();
    }
    batches_.push_back(std::move(stored));
    return !is_full();
  }

  bool is_full() const { return size_ > most_packed; }
  bool is_empty() const { return batches_.empty(); }

  std::string file(const HuntScope& scope, const Examiner::Setting& setting) && {
    Json manifest{{"seed", scope.seed},
                  {"features", scope.features},
                  {"each_operation", scope.each_operation},
                  {"arch", setting.targets.at(0).arch},
                  {"known", setting.known},
                  {"batches", batches_}};
    for (const HuntTarget& target : setting.targets) {
      manifest["toolchains"].push_back(target.toolkit().name);
      pack_ptxas(target.toolkit(), entries_);
    }
    entries_.emplace_back(hunt_manifest, to_text(manifest));
    return pack_file_of(entries_, "hunt --run-pack");
  }

 private:
  std::mutex mutex_;
  BundleEntries entries_;
  Json batches_ = Json::array();
  uint64_t size_ = 0;
};

}  // namespace

HuntReport write_hunt_pack(Context& context, Bench& bench, const HuntScope& scope,
                           const Examiner::Setting& setting, const OutputFile& file) {
  HuntPacker packer;
  HuntReport report =
      hunt(bench, scope, setting, context.options.threads(),
           [&](const HuntTarget& target, const Batch& batch, const BuiltKernels& built) {
             return packer.add(target, batch, built);
           });
  if (report.interrupt != 0 || !report.error.empty() || packer.is_empty()) return report;
  if (packer.is_full())
    report.add_gap("", fmt::format("the pack is full at {} of machine code; make more with --shard",
                                   format_size(most_packed)));
  context.notify.progress("compressing the pack");
  try {
    file.write([&] { return std::move(packer).file(scope, setting); });
    context.notify.note(fmt::format("On the GPU machine: sh {}",
                                    shell_quote(fs::path(file.name()).filename().native())));
  } catch (const Interrupted& interrupted) {
    report.interrupt = interrupted.signal;
  } catch (const Error& error) {
    report.error = error.what();
  }
  return report;
}

HuntReport run_hunt_pack(Context& context, Bench& bench, const fs::path& file, double timeout) {
  std::map<std::string, std::string> entries = read_pack_file(file);
  if (!entries.contains(hunt_manifest))
    throw Error("{0} is a pack of cases, and runs by itself: sh {0}", file.string());
  const Json manifest = parse_json(entries.at(hunt_manifest));
  const HuntScope scope{manifest.at("seed"), manifest.at("features"),
                        manifest.at("each_operation")};
  const std::string arch = manifest.at("arch");
  const Scratch scratch;
  HuntReport before;
  const HuntTargets targets = hunt_targets(
      context, bench, packed_compilers(entries, manifest.at("toolchains"), scratch.path()), {arch},
      HuntPlace::on_gpu, before);
  const kernel::Generator generator = scope.generator(arch);
  Hunter hunter(bench, scope,
                {.targets = targets,
                 .known = manifest.at("known"),
                 .timeout = timeout,
                 .notify = context.notify});
  const Json& batches = manifest.at("batches");
  std::atomic<size_t> next = 0;
  HuntReport report = hunter.keep_going(context.options.threads(), [&] {
    const size_t index = next++;
    if (index >= batches.size()) return false;
    const Json& stored = batches[index];
    const HuntTarget* target = first_where(targets, [&](const HuntTarget& one) {
      return one.toolkit().name == stored.at("toolchain");
    });
    if (target == nullptr) return true;
    Batch batch{stored.at("numbers")};
    for (const uint64_t number : batch.numbers) batch.kernels.push_back(generator.make(number));
    if (digest_of(batch.kernels) != stored.at("digest"))
      throw Error("{0} was made by another curepro, and runs by itself: sh {0}", file.string());
    BuiltKernels built;
    for (const auto& [name, places] : stored.at("modules").items())
      built.modules.push_back({entries.at(name), places});
    hunter.judge(*target, batch, built);
    return true;
  });
  report.add(before);
  return report;
}

}  // namespace curepro
