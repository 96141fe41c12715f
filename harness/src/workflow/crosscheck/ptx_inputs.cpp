#include "workflow/crosscheck/ptx_inputs.hpp"

#include <fstream>

#include "binary/compiled_file.hpp"
#include "compiler/diagnostics.hpp"
#include "compiler/options.hpp"
#include "model/arch.hpp"
#include "toolchain/identify.hpp"
#include "util/os/process.hpp"
#include "util/shell.hpp"
#include "workflow/audit/content.hpp"
#include "workflow/crosscheck/database_ptx.hpp"

namespace curepro {
namespace {

constexpr const char* machine_code_alone = "it has machine code with no PTX";
constexpr const char* left_to_driver =
    "it has no machine code for this GPU, so the driver would assemble it; name a ptxas with "
    "--cuda";

std::string real_arch_of(const std::string& arch) { return replace_all(arch, "compute_", "sm_"); }

/// The PTX that machine code for `arch` is made of, or would be. With none that old, the oldest if
/// `takes_newer`.
const FatbinImage* ptx_for(const Fatbin& fatbin, const std::string& arch, bool takes_newer) {
  const FatbinImage* best = nullptr;
  const auto rank = [&](const FatbinImage& image) {
    const int ahead = arch_number(real_arch_of(image.arch)) - arch_number(arch);
    return std::tuple{ahead > 0, std::abs(ahead), real_arch_of(image.arch) != arch};
  };
  for (const FatbinImage& image : fatbin) {
    if (image.kind == ImageKind::ptx && (best == nullptr || rank(image) < rank(*best)))
      best = &image;
  }
  return best != nullptr && std::get<0>(rank(*best)) && !takes_newer ? nullptr : best;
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
  const bool has_options = noted.contains("ptx_options") && noted["ptx_options"].is_string();
  return has_options ? shell_split(noted["ptx_options"].get<std::string>()) : Strings{};
}

/// The reader of PTX knows no opcodes, so it would take a damaged one for one that it lacks.
void require_valid_ptx(const PtxUnit& unit, const std::string& target) {
  const std::string& arch = arch_number(target) >= arch_number(unit.arch) ? target : unit.arch;
  const ProcessResult checked = run_process(
      {.argv = {unit.toolkit->parts.at("ptxas"), "-arch=" + replace_all(arch, "sm_", "compute_"),
                "-w", "-c", unit.file.filename()},
       .folder = unit.file.parent_path(),
       .limits = {.seconds = 1800}});
  if (checked.ok()) return;
  const std::string line = replace_all(telling_line(checked.output),
                                       "ptxas " + unit.file.filename().string() + ", ", "");
  throw Error("the ptxas of {} does not take it: {}", unit.toolkit->name,
              line.empty() ? "it " + checked.summary() : line);
}

class PtxGatherer : public InputVisitor {
 public:
  PtxGatherer(Context& context, const Assemblers& assemblers, PtxStore& store)
      : context_(context), assemblers_(assemblers), store_(store) {}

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
    if (is_cubin && (item.is_named || file_beside(item, ".ptx").empty()))
      throw Error(machine_code_alone);
    if (!is_cubin && item.is_named) throw Error("it has no device code");
  }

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
    if (has_kind(ImageKind::other) && !has_kind(ImageKind::cubin))
      throw Error("it is built for link-time optimisation, so its PTX is only made at the link");
    if (!has_kind(ImageKind::ptx) && unit.has_code) throw Error(machine_code_alone);
    if (!has_kind(ImageKind::ptx)) return;
    Strings own;
    for (const FatbinImage& image : fatbin) {
      if (image.kind == ImageKind::cubin) own.push_back(image.arch);
    }
    if (own.empty() && assemblers_.named.empty()) throw Error(left_to_driver);
    const Assemblers::Choice choice = assemblers_.toolkits_for(unit.toolkits);
    for (const std::string& arch : assemblers_.archs_for(own)) {
      const FatbinImage* image = ptx_for(fatbin, arch, assemblers_.archs_are_named);
      if (image == nullptr)
        throw Error("it has PTX only for newer GPUs than {0}; --arch {0} checks that for this one",
                    arch);
      const std::string ptx = image->content(GiB);
      const fs::path file = store_.new_file();
      write_file(file, std::string_view(ptx).substr(0, ptx.find('\0')));
      const Strings flags = flags_for_slices(split(image->options, " "));
      for (const ToolkitPtr& toolkit : choice.toolkits)
        store_.add_unit({input, file, toolkit, arch, flags});
    }
    store_.add_problem(input, choice.doubt);
  }

  void read_ptx(const InputItem& item, const DeviceUnit& unit) {
    static const Pattern for_debugging(R"(^\s*\.target\s[^/\n]*\bdebug\b)");
    const std::string target = real_arch_of(*unit.archs.begin());
    std::set<Version> told = unit.toolkits;
    Strings options = options_noted_by_triton(item);
    Strings own;
    if (const fs::path beside = file_beside(item, ".cubin"); !beside.empty()) {
      const std::string cubin = read_file(beside);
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
    const Assemblers::Choice choice = assemblers_.toolkits_for(told);
    const fs::path file = store_.new_file();
    copy_without_mark(item.bytes, file);
    for (const ToolkitPtr& toolkit : choice.toolkits) {
      for (const std::string& arch : assemblers_.archs_for(own)) {
        const PtxUnit made{input_of(item), file, toolkit, arch, flags_for_slices(options)};
        require_valid_ptx(made, target);
        store_.add_unit(made);
      }
    }
    store_.add_problem(input_of(item), choice.doubt);
  }

  /// An editor may have put a byte order mark before it, which ptxas refuses.
  static void copy_without_mark(const fs::path& from, const fs::path& to) {
    std::ifstream in(from, std::ios::binary);
    if (start_of(from).starts_with("\xef\xbb\xbf")) in.ignore(3);
    if (!(std::ofstream(to, std::ios::binary) << in.rdbuf() << std::flush))
      throw Error("cannot write {}: {}", to.string(), errno_text());
  }

  Context& context_;
  const Assemblers& assemblers_;
  PtxStore& store_;
  std::map<std::string, size_t> inputs_;
};

}  // namespace

PtxInputs gather_ptx(Context& context, const Strings& paths, const Assemblers& assemblers,
                     const fs::path& folder) {
  PtxStore store(folder);
  PtxGatherer gatherer(context, assemblers, store);
  walk_inputs(paths, context.notify, gatherer);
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
