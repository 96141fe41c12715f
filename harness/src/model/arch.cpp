#include "model/arch.hpp"

#include "util/error.hpp"
#include "util/pattern.hpp"

namespace curepro {

std::string parse_arch(std::string_view text) {
  static const Pattern shape(R"(\A(?:sm_?)?([1-9]\d?)\.?(\d[af]?)\z)");
  std::string plain = lower(trim(text));
  if (plain == arch_of_gpu) return plain;
  const auto parts = shape.groups(plain);
  if (!parts)
    throw Error(
        R"("{}" is not an architecture; write one like "sm_90", or "gpu" for the GPU's own)", text);
  return "sm_" + (*parts)[1] + (*parts)[2];
}

std::string real_arch_of(const std::string& arch) { return replace_all(arch, "compute_", "sm_"); }

int arch_number(std::string_view arch) { return std::stoi(std::string(arch.substr(3))); }

ArchFit arch_fit(std::string_view built_for, std::string_view gpu_arch) {
  const int built = arch_number(built_for);
  const int actual = arch_number(gpu_arch);
  if (actual < built || (built_for.ends_with('a') && actual != built)) return ArchFit::not_at_all;
  if (actual / 10 == built / 10) return ArchFit::machine_code;
  return built_for.ends_with('f') ? ArchFit::not_at_all : ArchFit::through_ptx;
}

}  // namespace curepro
