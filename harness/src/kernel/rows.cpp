#include "kernel/rows.hpp"

#include <cstring>

namespace curepro::kernel {

RowLayout::RowLayout(const Kernel& kernel) {
  size_t alignment = kernel.aligns_rows ? 16 : 1;
  const auto align = [&](size_t to) { return size = (size + to - 1) / to * to; };
  const auto place = [&](Type type) {
    const size_t bytes = size_of(type);
    alignment = std::max(alignment, bytes);
    const size_t offset = align(bytes);
    size += bytes;
    return offset;
  };
  for (const Input& input : kernel.inputs)
    inputs.push_back(input.source == Source::parameter ? 0
                                                       : place(kernel.variables[input.variable]));
  for (const Type type : kernel.outputs) outputs.push_back(place(type));
  align(alignment);
}

// Hosts and GPUs are little-endian, so a value's bytes are the first of its Word.
std::string rows_of(const Kernel& kernel) {
  const RowLayout layout(kernel);
  std::string rows(layout.size * kernel.threads, '\0');
  for (size_t i = 0; i < kernel.inputs.size(); ++i) {
    const Input& input = kernel.inputs[i];
    if (input.source == Source::parameter) continue;
    const size_t bytes = size_of(kernel.variables[input.variable]);
    for (int thread = 0; thread < kernel.threads; ++thread) {
      const Word value = input.value(thread);
      std::memcpy(&rows[thread * layout.size + layout.inputs[i]], &value, bytes);
    }
  }
  return rows;
}

Results results_in(const Kernel& kernel, std::string_view rows) {
  const RowLayout layout(kernel);
  if (rows.size() != layout.size * kernel.threads) throw Error("a kernel's results are cut short");
  Results results(kernel.outputs.size());
  for (size_t i = 0; i < results.size(); ++i) {
    const size_t bytes = size_of(kernel.outputs[i]);
    for (int thread = 0; thread < kernel.threads; ++thread)
      std::memcpy(&results[i][thread], &rows[thread * layout.size + layout.outputs[i]], bytes);
  }
  return results;
}

std::vector<Word> parameters_of(const Kernel& kernel) {
  std::vector<Word> values;
  for (const Input& input : kernel.inputs) {
    if (input.source == Source::parameter) values.push_back(input.value(0));
  }
  return values;
}

}  // namespace curepro::kernel
