#include "workflow/crosscheck/ptx_inputs.hpp"

#include <fstream>

#include "binary/compiled_file.hpp"
#include "compiler/options.hpp"
#include "kernel/ptx_reader.hpp"
#include "model/arch.hpp"
#include "toolchain/identify.hpp"
#include "util/work_queue.hpp"
#include "workflow/audit/content.hpp"
#include "workflow/crosscheck/database_ptx.hpp"
#include "workflow/crosscheck/ptx_trial.hpp"

namespace curepro {
namespace {

constexpr const char* machine_code_alone = "it has machine code with no PTX";

/// The PTX of that virtual architecture, or else the newest that is older, or else the oldest.
const FatbinImage& ptx_for(const Fatbin& fatbin, int number, const std::string& arch) {
  return *std::ranges::min_element(fatbin, {}, [&](const FatbinImage& image) {
    const bool is_other = image.kind != ImageKind::ptx;
    const int ahead = is_other ? 0 : arch_number(real_arch_of(image.arch)) - number;
    return std::tuple{is_other, ahead > 0, std::abs(ahead), real_arch_of(image.arch) != arch};
  });
}

/// A JIT compiler's cache has the PTX and the cubin of a kernel under one name.
fs::path file_beside(const InputItem& item, const char* extension) {
  if (item.depth > 0 || item.is_piped()) return {};
  const fs::path other = fs::path(item.on_disk).replace_extension(extension);
  return is_file(other) && other != item.on_disk ? other : fs::path();
}

/// Triton notes a kernel's own options beside it.
Strings options_noted_by_triton(const InputItem& item) {
  const fs::path notes = file_beside(item, ".json");
  if (notes.empty()) return {};
  const Json noted = Json::parse(read_file(notes, MiB), nullptr, false);
  if (!noted.contains("enable_fp_fusion")) return {};
  const auto text_of = [&](const char* key) {
    return noted.contains(key) && noted[key].is_string() ? noted[key].get<std::string>() : "";
  };
  Strings options{"-lineinfo"};
  if (text_of("DISABLE_PTXAS_OPT") == "true") options = {"-g", "-O0"};
  if (noted["enable_fp_fusion"] == false) options.emplace_back("--fmad=false");
  append(options, split(text_of("ptx_options"), " "));
  return options;
}

/// A file that is cut short before its first function is still valid.
void require_a_function(const fs::path& ptx) {
  std::ifstream in(ptx, std::ios::binary);
  if (!kernel::PtxReader(in).next()) throw Error("it has no function");
}

class PtxGatherer : public InputVisitor {
 public:
  PtxGatherer(Context& context, const Strings& paths, const Assemblers& assemblers, PtxStore& store)
      : context_(context), paths_(paths), assemblers_(assemblers), store_(store) {}

  void pass_over(const InputItem& /*item*/, bool /*is_of_build*/) override {}

  void cannot_read(const InputItem& item, const std::string& why) override {
    store_.add_problem(input_of(item), why);
  }

  void read_other_item(const InputItem& item, std::string_view start) override {
    if (item.own_name.filename() == "compile_commands.json" || (item.is_named && is_json(start))) {
      const std::string text = item.text();
      if (is_compile_database(item.own_name, text))
        return make_database_ptx(context_, item, text, assemblers_, store_);
    }
    if (item.is_named) throw Error("it is no PTX, binary or compile database");
  }

  void read_compiled_item(const InputItem& item) override {
    size_t fatbins = 0;
    const std::vector<CompiledFile> parts = read_compiled(
        item.bytes, item.name, [](std::string_view) { return false; },
        [&](const CompiledFile& /*part*/, const DeviceUnit& unit, const Fatbin& fatbin) {
          ++fatbins;
          try {
            read_fatbin(input_of(item), unit, fatbin);
          } catch (const Error& error) {
            cannot_read(item, error.what());
          }
        });
    if (fatbins > 0) return;
    if (is_ptx(start_of(item.bytes))) return read_ptx(item, parts.at(0).units.at(0));
    const bool is_cubin = parts.size() == 1 && parts[0].kind == BinaryKind::device_code;
    const fs::path ptx = file_beside(item, ".ptx");
    if (is_cubin && (ptx.empty() || (item.is_named && !has(paths_, ptx.native()))))
      throw Error(machine_code_alone);
    if (!is_cubin && item.is_named) throw Error("it has no device code");
  }

  std::vector<PtxTrial> trials;
  std::set<size_t> overruled;  ///< the inputs that are from another ptxas than the user has named

 private:
  size_t input_of(const InputItem& item) {
    const auto [found, is_new] = inputs_.try_emplace(item.name);
    if (is_new) found->second = store_.add_input({item.name, item.on_disk});
    return found->second;
  }

  void read_fatbin(size_t input, const DeviceUnit& unit, const Fatbin& fatbin) {
    const auto has_kind = [&](ImageKind kind) {
      return any_of(fatbin, [&](const FatbinImage& image) { return image.kind == kind; });
    };
    if (has_kind(ImageKind::other) && !has_kind(ImageKind::cubin)) throw Error(left_to_link);
    if (!has_kind(ImageKind::ptx) && unit.has_code) throw Error(machine_code_alone);
    if (!has_kind(ImageKind::ptx)) return;
    Strings own;
    for (const FatbinImage& image : fatbin) {
      if (image.kind == ImageKind::cubin) own.push_back(image.arch);
    }
    if (own.empty() && assemblers_.named.empty()) throw Error(left_to_driver);
    for (const std::string& arch : assemblers_.archs_for(own))
      read_images(input, unit.toolkits, fatbin, arch);
  }

  void read_images(size_t input, const std::set<Version>& told, const Fatbin& fatbin,
                   const std::string& arch) {
    const FatbinImage* code = first_where(
        fatbin, [&](auto& one) { return one.kind == ImageKind::cubin && one.arch == arch; });
    std::string cubin = code == nullptr ? "" : code->content(GiB);
    const std::optional<int> made_from = virtual_arch_of_cubin(cubin);
    const FatbinImage& image = ptx_for(fatbin, made_from.value_or(arch_number(arch)), arch);
    const int number = arch_number(real_arch_of(image.arch));
    // The source may differ by __CUDA_ARCH__, so a finding counts and a clean result does not.
    if (made_from ? number != *made_from : number > arch_number(arch)) {
      store_.add_problem(input, fmt::format("its code for {} is not made from the PTX that it has, "
                                            "which is for {}; only that was checked",
                                            arch, image.arch));
      cubin.clear();
    }
    const std::string ptx = image.content(GiB);
    const std::string noted = options_of_cubin(cubin);
    PtxTrial trial{.unit = {.input = input, .file = store_.new_file(), .arch = arch},
                   .options = split(noted.empty() ? image.options : noted, " ")};
    write_file(trial.unit.file, std::string_view(ptx).substr(0, ptx.find('\0')));
    add_trials(std::move(trial), told, cubin);
  }

  void add_trials(PtxTrial trial, const std::set<Version>& told, const std::string& cubin) {
    const Assemblers::Choice choice = assemblers_.toolkits_for(told);
    if (assemblers_.overrules(told)) overruled.insert(trial.unit.input);
    trial.unit.flags = flags_for_slices(trial.options);
    trial.doubt = choice.doubt;
    if (!trial.doubt.empty() && !cubin.empty()) {
      trial.cubin = store_.new_file(".cubin");
      write_file(trial.cubin, cubin);
    }
    for (const ToolkitPtr& toolkit : choice.toolkits) {
      trial.unit.toolkit = toolkit;
      trials.push_back(trial);
    }
  }

  void read_ptx(const InputItem& item, const DeviceUnit& unit) {
    static const Pattern for_debugging(R"(^\s*\.target\s[^/\n]*\bdebug\b)");
    const std::string target = real_arch_of(*unit.archs.begin());
    std::set<Version> told = unit.toolkits;
    Strings options = options_noted_by_triton(item);
    Strings own;
    std::string cubin;
    if (const fs::path beside = file_beside(item, ".cubin"); !beside.empty()) {
      cubin = read_file(beside);
      const std::optional<Version> maker = toolkit_of_cubin(cubin);
      if (maker && (told.empty() || maker->is_build() || told.begin()->series() != *maker))
        told = {*maker};
      if (const std::string noted = options_of_cubin(cubin); !noted.empty())
        options = split(noted, " ");
      const std::string arch = Arguments(options, Reader::ptxas).value("-arch");
      own = {arch.empty() ? target : parse_arch(arch)};
    } else if (any_of(assemblers_.gpu_archs,
                      [&](auto& gpu) { return arch_fit(target, gpu) != ArchFit::through_ptx; })) {
      own = {target};
    }
    // Triton marks all its PTX so, for the sake of the source lines.
    if (!unit.toolkits.empty() && options.empty() && for_debugging.found_in(start_of(item.bytes)))
      options = ptxas_debug_flags();
    const fs::path file = store_.new_file();
    copy_without_mark(item.bytes, file);
    require_a_function(file);
    for (const std::string& arch : assemblers_.archs_for(own))
      add_trials({{.input = input_of(item), .file = file, .arch = arch}, options, target}, told,
                 has(own, arch) ? cubin : "");
  }

  /// An editor may have put a byte order mark before it, which ptxas refuses.
  static void copy_without_mark(const fs::path& from, const fs::path& to) {
    std::ifstream in(from, std::ios::binary);
    if (start_of(from).starts_with("\xef\xbb\xbf")) in.ignore(3);
    if (!(std::ofstream(to, std::ios::binary) << in.rdbuf() << std::flush))
      throw Error("cannot write {}: {}", to.string(), errno_text());
  }

  Context& context_;
  const Strings& paths_;
  const Assemblers& assemblers_;
  PtxStore& store_;
  std::map<std::string, size_t> inputs_;
};

}  // namespace

PtxInputs gather_ptx(Context& context, const Strings& paths, const Assemblers& assemblers,
                     const fs::path& folder) {
  PtxStore store(folder);
  PtxGatherer gatherer(context, paths, assemblers, store);
  walk_inputs(paths, context.notify, gatherer);
  WorkQueue cores(context.options.threads());
  for (const PtxTrial& trial : gatherer.trials) cores.add([&] { try_ptx(trial, store); });
  cores.finish();
  if (!gatherer.overruled.empty())
    context.notify.note(
        fmt::format("Warning: another ptxas than the one named has built {}, so the result is not "
                    "about that build.",
                    plural(gatherer.overruled.size(), "file")));
  PtxInputs all = std::move(store).all();
  // The user who names a folder or an archive expects something in it.
  for (const std::string& path : paths) {
    const auto is_from_it = [&](const CheckedInput& input) {
      return input.on_disk == path || is_inside(real_path(input.on_disk), real_path(path)) ||
             is_inside(fs::absolute(input.on_disk), fs::absolute(path));
    };
    if (!any_of(all.inputs, is_from_it))
      all.inputs.push_back({path, path, {}, {"there is no device code in it"}});
  }
  return all;
}

PtxInputs inputs_assembled(const std::vector<AssembledPtx>& assembled,
                           const Assemblers& assemblers) {
  PtxInputs all;
  std::map<fs::path, ToolkitPtr> by_program;
  for (const AssembledPtx& one : assembled) {
    CheckedInput& input = all.inputs.emplace_back(CheckedInput{one.name, one.name});
    try {
      ToolkitPtr toolkit;
      if (one.ptxas.empty()) {
        toolkit = assemblers.toolkits_for({one.release}).toolkits.at(0);
      } else {
        ToolkitPtr& known = by_program[one.ptxas];
        if (!known) known = std::make_shared<Toolkit>(identify_ptxas(one.ptxas));
        toolkit = known;
      }
      const std::string arch = Arguments(one.flags, Reader::ptxas).value("-arch");
      all.units.push_back({all.inputs.size() - 1, one.file, toolkit, parse_arch(real_arch_of(arch)),
                           flags_for_slices(one.flags)});
    } catch (const Error& error) {
      input.problems = {error.what()};
    }
  }
  return all;
}

}  // namespace curepro
