#include "workflow/crosscheck/database_ptx.hpp"

#include "compiler/cuda_call.hpp"
#include "compiler/diagnostics.hpp"
#include "compiler/entry_reader.hpp"
#include "compiler/flags.hpp"
#include "model/arch.hpp"
#include "suite/in_place.hpp"
#include "toolchain/identify.hpp"
#include "util/interrupt.hpp"
#include "util/progress.hpp"
#include "util/work_queue.hpp"
#include "workflow/audit/entry_toolkits.hpp"
#include "workflow/engine/measure.hpp"
#include "workflow/project/shared_host.hpp"

namespace curepro {
namespace {

struct PtxJob {
  BuildEntry entry;
  std::string host;
  PtxUnit unit;
};

/// Each architecture that the call makes machine code for, and the one whose PTX it makes that of.
std::map<std::string, std::string> machine_code_of(const Arguments& nvcc,
                                                   const CallSettings& settings,
                                                   const Toolkit& toolkit,
                                                   const Strings& gpu_archs) {
  std::map<std::string, std::string> made;
  const auto add = [&](const std::string& text) {
    const Strings names = split(text, "=,[]\"\\ ");
    const std::string* from = first_where(names, [](auto& name) { return contains(name, "_"); });
    for (const std::string& name : names) {
      if (name.starts_with("sm_")) made[parse_arch(name)] = real_arch_of(*from);
    }
  };
  for (const Argument& option : nvcc) {
    if (option.is("-gencode")) add(option.text);
  }
  const std::string arch = nvcc.value("-arch");
  add(arch + "," + join(nvcc.values("-code"), ","));
  if (arch == "native" || arch.starts_with("all")) {
    for (const std::string& gpu : gpu_archs)
      add(arch == "all-major" ? fmt::format("sm_{}0", arch_number(gpu) / 10) : gpu);
  }
  if (!nvcc.has(Meaning::architecture))
    add("sm_" + *settings.arch_list(toolkit.version.nvcc).begin());
  return made;
}

/// The same compile, stopped at PTX with the lines of its source.
BuildEntry stopped_at_ptx(BuildEntry entry, const std::string& arch) {
  entry = with_other_arch(std::move(entry), 0, arch);
  const Arguments given(entry.arguments);
  entry.arguments = given.without([](auto& one) { return one.means(Meaning::stage); }).words();
  if (given.has("-dc")) entry.arguments.emplace_back("-rdc=true");
  if (!given.has("-G")) entry.arguments.emplace_back("-lineinfo");
  entry.arguments.emplace_back("-ptx");
  return entry;
}

/// What nvcc hands to ptxas.
Strings ptxas_options_of(const Arguments& nvcc, const fs::path& folder) {
  Strings options =
      with_options_files(nvcc.forwarded_to(Reader::ptxas).words(), folder, Reader::ptxas);
  if (nvcc.has("-G") && !nvcc.has("-dopt")) append(options, ptxas_debug_flags());
  for (const char* name : {"-maxrregcount", "-Ofc"}) {
    if (nvcc.has(name)) options.push_back(fmt::format("{}={}", name, nvcc.value(name)));
  }
  return options;
}

class DatabasePlan {
 public:
  DatabasePlan(Context& context, const InputItem& database, const Assemblers& assemblers,
               PtxStore& store)
      : context_(context),
        database_(database),
        assemblers_(assemblers),
        store_(store),
        toolkits_(database.folder()) {}

  void add(const DatabaseEntry& given) {
    std::optional<size_t> input;
    const auto enter = [&] {
      has_cuda = true;
      if (!input) input = store_.add_input({given.source, database_.on_disk, given.source});
      return *input;
    };
    try {
      const std::optional<BuildEntry> entry = runnable_entry(given, wrappers_);
      if (!entry || (entry->compiler == EntryCompiler::host && given.source.extension() != ".cu"))
        return;
      if (!entry->runs_nvcc())
        throw Error("it is not compiled by nvcc; name its PTX or its object");
      const ToolCall call = nvcc_call_of(given);
      const std::vector<CudaCall> compiles = cuda_calls_in(call);
      if (!compiles.empty() && compiles[0].language == SourceLanguage::cuda)
        plan(enter(), given, call, *compiles[0].settings);
    } catch (const Error& error) {
      store_.add_problem(enter(), error.what());
    }
  }

  std::vector<PtxJob> jobs;
  bool has_cuda = false;

 private:
  /// nvcc_wrapper has no way to stop at PTX.
  ToolCall nvcc_call_of(const DatabaseEntry& given) {
    const ToolCall call = wrappers_.resolve(given.call());
    return call.is_nvcc_wrapper() ? wrappers_.nvcc_call(call) : call;
  }

  /// What CMake has noted is about the program in the database, which may be a wrapper. Failing
  /// that, it is the nvcc that the entry would run here.
  std::set<Version> toolkit_of(const ToolCall& written, const ToolCall& nvcc) {
    for (const ToolCall* call : {&nvcc, &written}) {
      if (const std::optional<Version> own = toolkits_.of(*call)) return {*own};
    }
    const std::optional<fs::path> program = nvcc.path();
    const std::optional<fs::path> root = program ? toolkit_root(*program) : std::nullopt;
    if (!root) return {};
    const Toolkit here = identify_toolkit(*root);
    if (!here.damage.empty()) return {};
    return {here.version.nvcc};
  }

  std::string host_for(const BuildEntry& entry, const ToolkitPtr& toolkit) {
    if (allows_any_host(entry.arguments)) return entry.host.empty() ? "g++" : entry.host;
    const auto [found, is_new] = hosts_.try_emplace({toolkit->name, entry.host});
    if (is_new) found->second = shared_host(context_, {toolkit}, entry.host).request;
    return found->second;
  }

  void plan(size_t input, DatabaseEntry given, const ToolCall& call, const CallSettings& settings) {
    const Arguments arguments(call.arguments);
    if (arguments.has("-dlto") ||
        any_of(settings.flags, [](auto& flag) { return contains(flag, "code=lto_"); }))
      throw Error(left_to_link);
    const Assemblers::Choice choice = assemblers_.toolkits_for(toolkit_of(given.call(), call));
    store_.add_problem(input, choice.doubt);
    given.words = {"env"};
    for (const auto& [name, value] : call.variables)
      given.words.push_back(fmt::format("{}={}", name, value));
    given.words.push_back(call.program);
    append(given.words, call.arguments);
    given.folder = call.folder;
    const std::optional<BuildEntry> entry = runnable_entry(given, wrappers_);
    if (!entry) throw Error("nvcc does not take it as a source");
    for (const ToolkitPtr& toolkit : choice.toolkits) {
      if (toolkit->is_lone_ptxas())
        throw Error("{} is a ptxas alone, and cannot make PTX of a source", toolkit->name);
      auto made = machine_code_of(arguments, settings, *toolkit, assemblers_.gpu_archs);
      Strings own;
      for (const auto& [arch, from] : made) own.push_back(arch);
      if (own.empty() && assemblers_.named.empty()) throw Error(left_to_driver);
      const Strings flags = flags_for_slices(ptxas_options_of(arguments, call.folder));
      for (const std::string& arch : assemblers_.archs_for(own))
        jobs.push_back({stopped_at_ptx(*entry, made.contains(arch) ? made[arch] : arch),
                        host_for(*entry, toolkit),
                        {input, store_.new_file(), toolkit, arch, flags}});
    }
  }

  Context& context_;
  const InputItem& database_;
  const Assemblers& assemblers_;
  PtxStore& store_;
  EntryToolkits toolkits_;
  Wrappers wrappers_;
  std::map<std::pair<std::string, std::string>, std::string> hosts_;
};

/// Returns whether it came from the cache.
bool compile_to_ptx(Context& context, const PtxJob& job, PtxStore& store) {
  const Subject subject =
      with_build(case_of_entry(job.entry, ""), [](Build& build) { build.emit = Emit::ptx; });
  const BuiltCell built = build_requested(context, {subject, job.unit.toolkit, job.host});
  if (built.observed.trials.empty()) {
    store.add_problem(job.unit.input, conclude(built, Require::nothing).reason);
    return false;
  }
  const Observation& seen = built.observed.trials[0];
  if (seen.built()) {
    write_file(job.unit.file, seen.ptx);
    store.add_unit(job.unit);
  } else {
    store.add_problem(job.unit.input,
                      fmt::format("{} does not compile it: {}", job.unit.toolkit->name,
                                  telling_line(seen.build.back().output)));
  }
  return seen.build.back().cached;
}

}  // namespace

void make_database_ptx(Context& context, const InputItem& database, std::string_view text,
                       const Assemblers& assemblers, PtxStore& store) {
  DatabasePlan plan(context, database, assemblers, store);
  for (const DatabaseEntry& entry : read_compile_commands(text, database.folder())) {
    throw_if_interrupted();
    plan.add(entry);
  }
  if (!plan.has_cuda) throw Error("nvcc compiles none of its entries");
  Progress progress(context.notify, "making PTX", plan.jobs.size());
  WorkQueue cores(context.options.threads());
  for (const PtxJob& job : plan.jobs) {
    cores.add([&] {
      throw_if_interrupted();
      progress.advance({job.entry.source.filename(), compile_to_ptx(context, job, store)});
    });
  }
  cores.finish();
}

}  // namespace curepro
