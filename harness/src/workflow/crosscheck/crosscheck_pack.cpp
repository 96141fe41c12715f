#include "workflow/crosscheck/crosscheck_pack.hpp"

#include "workflow/hunt/pack_parts.hpp"
#include "workflow/remote/pack_file.hpp"

namespace curepro {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CheckedInput, name, on_disk, source, problems, accepted)

namespace {

constexpr const char* crosscheck_manifest = "crosscheck.json";

}  // namespace

std::string crosscheck_pack_of(const PtxInputs& given, const CrosscheckSetting& setting) {
  BundleEntries entries;
  Strings toolchains;
  std::map<fs::path, std::string> files;
  Json units = Json::array();
  uint64_t size = 0;
  for (const PtxUnit& unit : given.units) {
    const auto [file, is_new] = files.try_emplace(unit.file, fmt::format("{}.ptx", files.size()));
    if (is_new) size += fs::file_size(unit.file);
    if (size > most_packed)
      throw Error("a pack takes at most {} of PTX; make several, of fewer files",
                  format_size(most_packed));
    if (is_new) entries.emplace_back(file->second, read_file(unit.file));
    if (!has(toolchains, unit.toolkit->name)) pack_ptxas(*unit.toolkit, entries);
    add_once(toolchains, unit.toolkit->name);
    units.push_back({unit.input, file->second, unit.toolkit->name, unit.arch, unit.flags});
  }
  entries.emplace_back(crosscheck_manifest, to_text({{"inputs", given.inputs},
                                                     {"units", units},
                                                     {"toolchains", toolchains},
                                                     {"known", setting.known},
                                                     {"accepted", setting.accepted_cases}}));
  return pack_file_of(entries, "crosscheck --run-pack");
}

PtxInputs open_crosscheck_pack(const fs::path& file, const fs::path& folder,
                               CrosscheckSetting& setting) {
  std::map<std::string, std::string> entries = read_pack_file(file);
  if (!entries.contains(crosscheck_manifest))
    throw Error("{0} is another kind of pack, and runs by itself: sh {0}", file.string());
  const Json manifest = parse_json(entries.at(crosscheck_manifest));
  setting.known = manifest.at("known");
  setting.accepted_cases = manifest.at("accepted");
  setting.others = packed_compilers(entries, manifest.at("toolchains"), folder);
  PtxInputs given{manifest.at("inputs")};
  for (const Json& stored : manifest.at("units")) {
    const std::string name = stored.at(1);
    const fs::path ptx = folder / fs::path(name).filename();
    if (auto entry = entries.extract(name)) write_file(ptx, entry.mapped());
    const ToolkitPtr* toolkit = first_where(
        setting.others, [&](const ToolkitPtr& one) { return one->name == stored.at(2); });
    if (toolkit == nullptr || stored.at(0) >= given.inputs.size())
      throw Error("{} is damaged", file.string());
    given.units.push_back({stored.at(0), ptx, *toolkit, stored.at(3), stored.at(4)});
  }
  return given;
}

}  // namespace curepro
