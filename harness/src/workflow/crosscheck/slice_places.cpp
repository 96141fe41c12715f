#include "workflow/crosscheck/slice_places.hpp"

#include <fstream>

#include "util/interrupt.hpp"
#include "util/pattern.hpp"

namespace curepro {
namespace {

using InlineChain = std::vector<kernel::PtxLocation>;

InlineChain chain_of(const kernel::PtxFunction& function, int location) {
  InlineChain chain;
  for (; location >= 0; location = chain.back().inlined_at)
    chain.push_back(function.locations[location]);
  return chain;
}

/// The innermost line that is the user's own, and not in a header such as that of max().
void set_source_line(SlicePlace& place, const InlineChain& chain,
                     const std::map<int, std::string>& files) {
  static const Pattern of_a_library(
      R"(/(?:targets/[^/]+|cuda[^/]*|cu\d+|\.\.)/include/|\A/usr/include/|/(?:site|dist)-packages/)");
  for (const kernel::PtxLocation& location : chain) {
    const auto file = files.find(location.file);
    if (file == files.end() || location.line == 0) continue;
    place.file = file->second;
    place.line = location.line;
    if (!of_a_library.found_in(place.file)) return;
  }
}

}  // namespace

std::vector<SlicePlace> places_of_troubled(const PtxUnit& unit, const SlicePass& pass,
                                           const SliceOrigins& origins) {
  std::vector<SlicePlace> places;
  std::vector<InlineChain> chains;
  std::ifstream in(unit.file, std::ios::binary);
  std::optional<kernel::PtxReader> reader;
  try {
    reader.emplace(in);
    while (const std::optional<kernel::PtxFunction> function = reader->next()) {
      throw_if_interrupted();
      kernel::cut_slices(*function, [&](const Slice& slice) {
        const std::string digest = slice.digest();
        if (!pass.troubled.contains(digest)) return !pass.unexercised.contains(digest);
        for (size_t fault = 0; const int origin : origins.at(digest)) {
          const kernel::PtxInstruction& instruction = function->instructions.at(
              origin >= 0 ? slice.instructions.at(origin) : slice.instructions.back());
          places.push_back({.digest = digest,
                            .fault = fault++,
                            .kernel = function->name,
                            .ptx_line = instruction.line});
          chains.push_back(chain_of(*function, instruction.location));
        }
        return true;
      });
    }
  } catch (const Error&) {
    // The first pass has reported the damage.
  }
  for (size_t i = 0; reader && i < places.size(); ++i)
    set_source_line(places[i], chains[i], reader->source_files());
  return places;
}

}  // namespace curepro
