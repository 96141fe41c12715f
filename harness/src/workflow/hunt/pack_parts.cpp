#include "workflow/hunt/pack_parts.hpp"

#include "toolchain/identify.hpp"

namespace curepro {

void pack_ptxas(const Toolkit& toolkit, BundleEntries& entries) {
  entries.emplace_back(toolkit.name + "/ptxas", read_file(toolkit.parts.at("ptxas")));
}

Toolkits packed_compilers(std::map<std::string, std::string>& entries, const Strings& names,
                          const fs::path& folder) {
  Toolkits toolkits;
  for (const std::string& name : names) {
    const fs::path place = folder / std::to_string(toolkits.size());
    write_files(place, {{"ptxas", {std::move(entries.at(name + "/ptxas")), FileMode::executable}}});
    Toolkit toolkit = identify_ptxas(place / "ptxas");
    toolkit.name = name;
    toolkits.push_back(std::make_shared<Toolkit>(std::move(toolkit)));
  }
  return toolkits;
}

}  // namespace curepro
