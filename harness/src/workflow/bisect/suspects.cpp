#include "workflow/bisect/suspects.hpp"

#include "toolchain/library_kinds.hpp"

namespace curepro {

Strings likeliest_first(Strings parts, const Evidence& failure) {
  static const std::vector<std::pair<Pattern, Strings>> clues{
      {Pattern(R"(\bptxas\b)"), {"ptxas", "cicc"}},
      {Pattern(R"(\bcicc\b)"), {"cicc"}},
      {Pattern(R"(\bnvlink\b)"), {"nvlink"}},
      {Pattern(R"(/crt/(?:host_runtime|device_functions)\.h\b)"), {"host-stubs"}},
      {Pattern(R"(/crt/)"), {"crt"}},
      {Pattern(R"(\b(?:thrust|cub|cccl|cuda/std)(?:/|::)|_CCCL_|cuda::std)"), {"cccl"}},
      {Pattern(R"(cudafe\+\+|cudafe1|the host compiler)"), {"cudafe++"}},
      {Pattern(R"(Segmentation fault|internal (?:compiler )?error)"), {"cicc", "cudafe++"}},
      {Pattern(R"(\berror\b.*\b(?:cuda|cu)[A-Z]|/cuda_\w+\.h)"), {"headers"}},
      {Pattern(R"(undefined reference|the host linker)"),
       {"cudafe++", "runtime", "host-stubs", "cicc"}},
      {Pattern(R"(\berror(?: #[\w-]+)?:)"), {"cudafe++", "cicc", "cccl", "headers", "crt"}},
      {Pattern(R"(\A(?:registers|stack|spill_\w+|shared|code_size) is)"), {"ptxas", "cicc"}},
      {Pattern(R"(\Aoutput_size is)"), {"fatbinary"}},
      {Pattern(R"(\Acompile_\w+ is)"), {"cccl", "cicc"}},
      {Pattern(R"(dies of SIG)"), {"cudafe++"}}};
  const std::string text = failure.text + '\n' + failure.output;
  Strings order;
  for (const LibraryKind& kind : library_kinds()) {
    if (contains(lower(text), kind.name)) order.push_back(kind.name);
  }
  for (const auto& [clue, suspects] : clues) {
    if (clue.found_in(text)) append(order, suspects);
  }
  // With no clue, it is a wrong result.
  append(order, {"ptxas", "cicc", "cccl", "cudafe++"});
  std::ranges::stable_sort(parts, {}, [&](const std::string& part) {
    return std::ranges::find(order, part) - order.begin();
  });
  return parts;
}

}  // namespace curepro
