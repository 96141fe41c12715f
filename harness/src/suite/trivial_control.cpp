#include "suite/trivial_control.hpp"

#include "util/lists.hpp"

namespace curepro {
namespace {

constexpr const char* trivial_cuda = R"(__global__ void store(int *out) { *out = 42; }
#ifdef LAUNCH
#include <cstdio>
int main() {
  int *out, seen = 0;
  cudaError_t error = cudaMalloc(&out, sizeof seen);
  if (!error) store<<<1, 1>>>(out);
  if (!error) error = cudaGetLastError();
  if (!error) error = cudaMemcpy(&seen, out, sizeof seen, cudaMemcpyDeviceToHost);
  std::printf("%s, read %d\n", cudaGetErrorName(error), seen);
  return seen != 42;
}
#else
int main() {}
#endif
)";

constexpr const char* trivial_kokkos = R"(#include <Kokkos_Core.hpp>
int main() {
  Kokkos::initialize();
  Kokkos::finalize();
}
)";

Subject make_trivial(const char* source, const std::function<void(Variant&)>& adjust) {
  static const std::string toml = "format = 1\nbuild.sources = ['trivial.cu']";
  auto owner = std::make_shared<Case>(*parse_case("trivial", toml, {{"trivial.cu", {source}}}));
  owner->reproducer.name = trivial_control_name;
  owner->reproducer.role = Role::control;
  owner->reproducer.is_trivial = true;
  adjust(owner->reproducer);
  return {owner, &owner->reproducer};
}

}  // namespace

Subject trivial_control_for(const Variant& subject) {
  return make_trivial(trivial_cuda, [&](Variant& variant) {
    // Not every toolkit has these two, and they take flags of their own.
    const bool is_exotic =
        subject.build.emit == Emit::ltoir || subject.build.emit == Emit::optix_ir;
    variant.build.emit = is_exotic ? Emit::object : subject.build.emit;
    if (subject.build.emit == Emit::shared_library) variant.build.flags = {"-Xcompiler=-fPIC"};
    variant.build.arch = subject.build.arch;
    variant.run.gpu = subject.run.gpu;
    variant.run.sanitizer = subject.run.sanitizer;
    if (subject.run.gpu) variant.build.flags = {"-DLAUNCH"};
  });
}

Subject variant_named(const CasePtr& owner, const std::string& name, Role role,
                      const Variant* subject) {
  if (role == Role::reproducer) return {owner, &owner->reproducer};
  if (name == trivial_control_name && subject != nullptr) return trivial_control_for(*subject);
  const Variant* variant =
      first_where(owner->variants, [&](auto& candidate) { return candidate.name == name; });
  if (variant == nullptr) throw Error("{} has no variant named {}", owner->name, name);
  return {owner, variant};
}

Subject trivial_kokkos_program() {
  return make_trivial(trivial_kokkos, [](Variant&) {});
}

}  // namespace curepro
