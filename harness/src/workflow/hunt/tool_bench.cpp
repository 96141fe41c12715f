#include <numeric>
#include <span>

#include "compiler/diagnostics.hpp"
#include "compiler/options.hpp"
#include "judge/signature.hpp"
#include "kernel/print.hpp"
#include "kernel/ptx_loops.hpp"
#include "kernel/rows.hpp"
#include "toolchain/part_release.hpp"
#include "workflow/engine/context.hpp"
#include "workflow/hunt/bench.hpp"
#include "workflow/hunt/gpu_process.hpp"

namespace curepro {
namespace {

using Places = std::vector<size_t>;

/// What cicc made of the last few kernels that were alone, since each is assembled several times.
class RecentPtx {
 public:
  StepOutcome get(const std::string& key, const std::function<StepOutcome()>& make) {
    std::unique_lock lock(mutex_);
    if (const auto found = outcomes_.find(key); found != outcomes_.end()) return found->second;
    lock.unlock();
    StepOutcome outcome = make();
    lock.lock();
    if (outcomes_.size() > 200) outcomes_.clear();
    if (outcome.result.succeeded()) outcomes_[key] = {outcome.result, outcome.output};
    return outcome;
  }

 private:
  std::mutex mutex_;
  std::map<std::string, StepOutcome> outcomes_;
};

/// One list of kernels on its way through the compilers. A call that fails is split until each
/// failure has its kernel.
class KernelBuild {
 public:
  KernelBuild(StepRunner& runner, RecentPtx& recent, const HuntTarget& target,
              const Kernels& kernels, BuildSettings settings)
      : runner_(runner),
        recent_(recent),
        target_(target),
        kernels_(kernels),
        settings_(std::move(settings)) {}

  BuiltKernels all() && {
    Places places(kernels_.size());
    std::iota(places.begin(), places.end(), 0);
    build(places);
    return std::move(built_);
  }

 private:
  /// Many parts, since the one with a hang in it costs a time limit at each level.
  static std::vector<Places> parts_of(const Places& places) {
    const size_t count = places.size() > 30 ? 8 : 2;
    std::vector<Places> parts(count);
    for (size_t i = 0; i < places.size(); ++i)
      parts[i * count / places.size()].push_back(places[i]);
    return parts;
  }

  StepOutcome call(Step step, size_t count, const std::string& source) {
    // Six times what a kernel takes, and time for nvcc to read its headers.
    const auto kernels = static_cast<double>(count);
    step.limits = {.seconds = settings_.patience +
                              (step.emit == Emit::ptx ? 6 + 0.04 * kernels : 0.025 * kernels),
                   .memory = memory_for_a_kernel + (count - 1) * 2 * MiB};
    step.is_cacheable = false;
    const auto nothing = std::make_shared<Case>();
    StepOutcome outcome =
        runner_.build({nothing, &nothing->reproducer, target_.toolchain, {}, target_.arch}, step,
                      {{step.source, {source}}}, {});
    if (outcome.result.fault)
      throw Error("{}: {}", target_.toolkit().name, outcome.result.fault->text);
    (step.emit == Emit::ptx ? built_.cicc_seconds : built_.ptxas_seconds) +=
        outcome.result.cpu_seconds;
    return outcome;
  }

  StepOutcome compile(const Kernels& some) {
    Step step{.argv = {"nvcc", "-w", "-arch=" + target_.arch},
              .source = "kernels.cu",
              .output = "kernels.ptx",
              .emit = Emit::ptx};
    append(step.argv, kernel::cpp_flags(some));
    append(step.argv, settings_.remedy.for_nvcc);
    append(step.argv, {"-ptx", step.source, "-o", step.output});
    const std::string source = kernel::cpp_file(some);
    const auto make = [&] { return call(step, some.size(), source); };
    return some.size() > 1 ? make()
                           : recent_.get(target_.label() + join(step.argv, " ") + source, make);
  }

  void build(const Places& places) {
    Kernels some;
    for (const size_t place : places) {
      if (const std::string rule = kernel::broken_rule(some.emplace_back(kernels_[place]));
          !rule.empty())
        throw Error("curepro made a kernel that it may not build: {}", rule);
    }
    StepOutcome made;
    if (some.at(0).language == kernel::Language::ptx) {
      made.result.exit = 0;
      made.output.content =
          kernel::ptx_file(some, newest_ptx_of(target_.toolkit().version.nvcc), target_.arch);
    } else {
      made = compile(some);
    }
    if (made.result.succeeded()) made.result = assemble(made.output.content, places);
    if (made.result.succeeded()) return;
    const bool was_slow = made.result.limit == LimitKind::time;
    if (places.size() > 1) {
      const size_t before = built_.failures.size() + built_.unrepeated.size();
      for (const Places& part : parts_of(places)) build(part);
      // The limit on a file's time is only an estimate.
      if (built_.failures.size() + built_.unrepeated.size() == before && !was_slow)
        built_.unrepeated.push_back(signature_of(made.result).text);
    } else if (was_slow && settings_.patience < settings_.second_chance) {
      const double usual = std::exchange(settings_.patience, settings_.second_chance);
      build(places);
      settings_.patience = usual;
    } else {
      built_.failures.emplace(places[0], made.result);
    }
  }

  StepResult assemble(const std::string& ptx, const Places& places) {
    const std::set<std::string> looping = kernel::entries_that_may_loop(ptx);
    Module module;
    Strings names;
    for (size_t i = 0; i < places.size(); ++i) {
      if (!looping.contains(kernel::entry_name(i)))
        module.entries[places[i]] = names.emplace_back(kernel::entry_name(i));
    }
    if (names.empty()) return {{.exit = 0}};
    Step step{.argv = {"ptxas", "-arch=" + target_.arch, "-m64"},
              .source = "kernels.ptx",
              .output = "kernels.cubin",
              .emit = Emit::cubin};
    if (!looping.empty()) step.argv.push_back("--entry=" + join(names, ","));
    const bool sets_level = Arguments(settings_.remedy.for_ptxas, Reader::ptxas).has("-O");
    append(step.argv, Arguments(target_.ptxas_flags, Reader::ptxas)
                          .without([&](const Argument& own) { return sets_level && own.is("-O"); })
                          .words());
    append(step.argv, settings_.remedy.for_ptxas);
    append(step.argv, {step.source, "-o", step.output});
    StepOutcome made = call(step, names.size(), ptx);
    if (kernels_.size() == 1) module.ptx = ptx;
    module.cubin = std::move(made.output.content);
    if (made.result.succeeded()) built_.modules.push_back(std::move(module));
    return made.result;
  }

  StepRunner& runner_;
  RecentPtx& recent_;
  const HuntTarget& target_;
  const Kernels& kernels_;
  BuildSettings settings_;
  BuiltKernels built_;
};

std::string bytes_of_hex(std::string_view digits) {
  std::string bytes(digits.size() / 2, '\0');
  for (size_t i = 0; i < bytes.size(); ++i)
    bytes[i] = static_cast<char>(std::stoi(std::string(digits.substr(2 * i, 2)), nullptr, 16));
  return bytes;
}

class ToolBench : public Bench {
 public:
  ToolBench(Context& context, double timeout) : context_(context), timeout_(timeout) {}

  BuiltKernels build(const HuntTarget& target, const Kernels& kernels,
                     const BuildSettings& settings) override {
    BuiltKernels built = KernelBuild(*context_.runner, recent_, target, kernels, settings).all();
    tool_seconds_ += built.cicc_seconds + built.ptxas_seconds;
    return built;
  }

  double tool_seconds() const override { return tool_seconds_; }

  std::vector<Returned> run(const HuntTarget& target, const Module& module,
                            const Kernels& kernels) override {
    std::vector<Launch> launches;
    for (const auto& [place, entry] : module.entries) {
      const Kernel& one = kernels.at(place);
      launches.push_back({entry, one.threads, !one.records.empty(), kernel::parameters_of(one),
                          kernel::rows_of(one)});
    }
    return process_for(target.gpu.value_or(Gpu{})).run(module.cubin, std::move(launches));
  }

  std::vector<kernel::Results> run_on_host(const HuntTarget& target,
                                           const Kernels& kernels) override {
    Files files{{"host.cpp", {kernel::host_program(kernels)}}};
    for (const Kernel& one : kernels) files["rows"].content += kernel::rows_of(one);
    // A trap needs no run-time library, which a host compiler from conda may lack. Kernels that
    // only tell a layout are many, and have nothing to check.
    const std::string checks =
        kernels.at(0).records.empty()
            ? "-fsanitize=undefined,float-cast-overflow -fsanitize-undefined-trap-on-error"
            : "";
    const Step step{
        .phase = Phase::inspect,
        .argv = {"sh", "-c",
                 R"("$0" -std=c++2a -w -ffp-contract=off $1 host.cpp -o host && ./host <rows)",
                 target.toolchain.host.path, checks},
        .limits = {.seconds = 300, .memory = 4 * GiB, .output = 64 * MiB}};
    const auto nothing = std::make_shared<Case>();
    const StepResult result = context_.runner->run(
        {nothing, &nothing->reproducer, target.toolchain}, step, files, {}, {});
    const Strings lines = split(result.output, "\n");
    if (!result.succeeded() || lines.size() != kernels.size()) {
      throw Error("the kernel's host build {}: {}", result.summary(),
                  result.fault ? result.fault->text : telling_line(result.output));
    }
    std::vector<kernel::Results> results;
    for (size_t i = 0; i < lines.size(); ++i)
      results.push_back(kernel::results_in(kernels[i], bytes_of_hex(lines[i])));
    return results;
  }

 private:
  GpuProcess& process_for(const Gpu& gpu) {
    const std::lock_guard lock(mutex_);
    std::unique_ptr<GpuProcess>& process = processes_[gpu.name];
    if (!process)
      process =
          std::make_unique<GpuProcess>(lease_gpu(context_.machine->driver().gpus, gpu), timeout_);
    return *process;
  }

  Context& context_;
  double timeout_;
  RecentPtx recent_;
  std::atomic<double> tool_seconds_ = 0;
  std::mutex mutex_;
  std::map<std::string, std::unique_ptr<GpuProcess>> processes_;
};

}  // namespace

const std::vector<Remedy>& remedies() {
  static const std::vector<Remedy> all{{"-Xptxas=-O2", {}, {"-O2"}},
                                       {"-Xptxas=-O1", {}, {"-O1"}},
                                       {"-Xptxas=-O0", {}, {"-O0"}},
                                       {"-Xcicc=-O1", {"-Xcicc=-O1"}, {}},
                                       {"-G", {"-G"}, ptxas_debug_flags()}};
  return all;
}

bool HuntTarget::can_build(const Kernel& kernel) const {
  const Version& cuda = toolkit().version.nvcc;
  return (builds_cpp() || kernel.language == kernel::Language::ptx) &&
         kernel.least_cuda() <= 100 * cuda.major + 10 * cuda.minor;
}

std::unique_ptr<Bench> make_tool_bench(Context& context, double timeout) {
  return std::make_unique<ToolBench>(context, timeout);
}

}  // namespace curepro
