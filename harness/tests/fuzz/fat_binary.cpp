#include "binary/fatbin.hpp"
#include "fuzz/fuzz.hpp"

void curepro::fuzz_one(const std::string& input) {
  // With one well-formed header before it, the input is that fat binary's images.
  std::string wrapped("\x50\xed\x55\xba\x01\x00\x10\x00", 8);
  for (size_t byte = 0; byte < 8; ++byte) wrapped += static_cast<char>(input.size() >> (8 * byte));
  wrapped += input;
  const std::string_view bytes = is_fatbin(input) ? input : wrapped;
  unless_refused([&] { return toolkit_of_cubin(input); });
  const auto fatbins = unless_refused([&] { return fatbins_in(bytes); });
  if (!fatbins) return;
  for (const Fatbin& fatbin : *fatbins) {
    for (const FatbinImage& image : fatbin) {
      // It lies within the input, names a real architecture, and reads the same at any length.
      require_that(image.payload.begin() >= bytes.begin() && image.payload.end() <= bytes.end());
      require_that(!image.arch.ends_with("_0"));
      if (image.offset > 1U << 20U) continue;
      const auto whole = unless_refused([&] { return image.content(4096); });
      const auto start = unless_refused([&] { return image.content(16); });
      if (whole && start) require_that(whole->size() <= 4096 && *start == whole->substr(0, 16));
    }
  }
}
