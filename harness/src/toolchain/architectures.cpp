#include "toolchain/architectures.hpp"

#include "model/arch.hpp"
#include "model/range.hpp"
#include "toolchain/embedded.hpp"
#include "util/json.hpp"

namespace curepro {
namespace {

const Json& listed_architectures() {
  static const Json listed = parse_json(std::string(embedded::limits_json)).at("architectures");
  return listed;
}

}  // namespace

Strings archs_of_release(const CudaVersion& version) {
  Strings archs;
  for (const auto& [arch, row] : listed_architectures().items()) {
    if (Range(row.at("cuda").get<std::string>()).contains(version) == Truth::no) continue;
    archs.push_back(arch);
    if (arch_number(arch) >= 90) archs.push_back(arch + "a");
    if (arch_number(arch) >= 100 && version.nvcc >= Version{12, 9}) archs.push_back(arch + "f");
  }
  return archs;
}

std::optional<Multiprocessor> multiprocessor_of(const std::string& arch) {
  const auto row = listed_architectures().find(arch.substr(0, arch.find_last_not_of("af") + 1));
  if (row == listed_architectures().end() || !row->contains("threads")) return std::nullopt;
  return Multiprocessor{row->at("threads"), row->value("partitions", 4)};
}

}  // namespace curepro
