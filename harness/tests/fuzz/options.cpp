#include "compiler/options.hpp"

#include "compiler/cuda_call.hpp"
#include "fuzz/fuzz.hpp"

void curepro::fuzz_one(const std::string& input) {
  const Strings words = split(input, " \n");
  for (const Reader reader : {Reader::nvcc, Reader::host}) {
    const Arguments given(words, reader);
    require_that(given.words() == words);
    require_that(given.without_anywhere([](const Argument&) { return false; }).words() == words);
    require_that(given.sources().size() == given.languages().size());
    for (const Argument& option : given) {
      if (option.row == nullptr || option.row->takes != Takes::list || option.values.empty() ||
          option.means(Meaning::setting) || option.row->joins)
        continue;
      const Arguments again(option.with_values(option.values), reader);
      require_that(again.values(option.row->name) == option.values);
    }
  }
  const auto calls = unless_refused(
      [&] { return cuda_calls_in({.folder = "/no/such", .program = "nvcc", .arguments = words}); });
  if (calls) require_that(calls->size() == Arguments(words).sources().size());
}
