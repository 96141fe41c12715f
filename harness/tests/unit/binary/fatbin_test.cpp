#include "binary/fatbin.hpp"

#include <zstd.h>

#include <cstring>

#include "unit/support.hpp"

namespace curepro {
namespace {

template <class Number>
void put_number(std::string& bytes, size_t offset, Number number) {
  std::memcpy(&bytes.at(offset), &number, sizeof number);
}

/// A fat binary as `nvcc --concat` writes it, with "first" for sm_80 and "second" for sm_90.
std::string concatenated_fatbin(uint16_t kind) {
  std::string packed(100, '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), "firstsecond", 11, 1));
  std::string entry(208, '\0');
  put_number(entry, 0, kind);
  put_number<uint32_t>(entry, 4, entry.size());
  put_number<uint64_t>(entry, 8, packed.size());
  put_number<uint32_t>(entry, 16, packed.size());
  put_number<uint64_t>(entry, 40, 0x8011);
  put_number<uint32_t>(entry, 64, 2);
  for (const uint32_t i : {0, 1}) {
    const size_t row = 72 + 72 * i;
    put_number<uint16_t>(entry, row, 2);
    put_number<uint32_t>(entry, row + 4, 5 * i);
    put_number<uint64_t>(entry, row + 8, 5 + i);
    put_number<uint32_t>(entry, row + 28, 80 + 10 * i);
  }
  put_number<uint32_t>(entry, 72 + 32, 64);  // the first has a name, as with -lineinfo
  put_number<uint32_t>(entry, 72 + 36, 4);
  std::string header("\x50\xed\x55\xba\x01\x00\x10\x00........", 16);
  put_number<uint64_t>(header, 8, entry.size() + packed.size());
  return header + entry + packed;
}

}  // namespace

TEST(FatBinary, ConcatenatedImagesAreReadOneByOne) {
  const std::string bytes = concatenated_fatbin(0x100);
  const Fatbin images = fatbins_in(bytes).at(0);
  ASSERT_EQ(images.size(), 2U);
  EXPECT_EQ(images[0].arch + " " + images[0].content(100), "sm_80 first");
  EXPECT_EQ(images[1].arch + " " + images[1].content(100), "sm_90 second");
  EXPECT_EQ(images[1].content(3), "sec");
}

TEST(FatBinary, AnEntryOfAnUnknownKindIsRefused) {
  EXPECT_TRUE(
      mentions_text(error_of([] { fatbins_in(concatenated_fatbin(0x200)); }), "does not know"));
}

}  // namespace curepro
