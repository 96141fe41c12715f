#include "binary/fatbin.hpp"

#include <elf.h>
#include <lz4.h>
#include <zstd.h>

#include <cstring>

#include "util/error.hpp"
#include "util/pattern.hpp"
#include "util/units.hpp"

// NVIDIA does not publish this format. The offsets are those seen in what 12.0 to 13.5 write.
namespace curepro {
namespace {

constexpr uint64_t packed_with_lz4 = 0x2000;
constexpr uint64_t packed_with_zstd = 0x8000;
constexpr uint64_t any_packing = packed_with_lz4 | packed_with_zstd;
constexpr uint64_t only_for_arch = 0x100000;
constexpr uint64_t only_for_family = 0x200000;
constexpr uint16_t concatenated = 0x100;  // a kind of entry

template <class Number>
Number number_at(std::string_view bytes, size_t offset) {
  if (bytes.size() < offset + sizeof(Number)) throw Error("its device code is cut short");
  Number number{};
  std::memcpy(&number, bytes.data() + offset, sizeof number);
  return number;
}

/// Takes a header and what follows it off `bytes`, and returns the latter.
std::string_view take_block(std::string_view& bytes, uint64_t header, uint64_t least_header) {
  const auto size = number_at<uint64_t>(bytes, 8);
  if (header < least_header || header > bytes.size() || size > bytes.size() - header)
    throw Error("its device code is cut short or damaged");
  const std::string_view body = bytes.substr(header, size);
  bytes.remove_prefix(header + size);
  return body;
}

[[noreturn]] void refuse_layout() {
  throw Error("its device code is packed in a way that curepro does not know");
}

FatbinImage image_described_by(std::string_view header) {
  FatbinImage image;
  const auto kind = number_at<uint16_t>(header, 0);
  const auto number = number_at<uint32_t>(header, 28);
  if (kind == 1 || kind == 2) image.kind = kind == 1 ? ImageKind::ptx : ImageKind::cubin;
  if (number == 0) refuse_layout();
  image.format = {number_at<uint16_t>(header, 26), number_at<uint16_t>(header, 24)};
  image.flags = number_at<uint64_t>(header, 40);
  if (const size_t at = number_at<uint32_t>(header, 20);
      kind == 1 && at != 0 && at + 8 <= header.size())
    image.options = header.substr(std::min<size_t>(number_at<uint32_t>(header, at), header.size()),
                                  number_at<uint32_t>(header, at + 4));
  const char* family = (image.flags & only_for_family) != 0 ? "f" : "";
  const char* prefix = kind == 8 ? "lto" : "sm";
  image.arch = fmt::format("{}_{}{}", kind == 1 ? "compute" : prefix, number,
                           (image.flags & only_for_arch) != 0 ? "a" : family);
  return image;
}

/// A header may end in a name and in options, each given by an offset and a length.
size_t size_of_row(std::string_view row) {
  const auto end_of_text = [&](size_t at) {
    const size_t start = number_at<uint32_t>(row, at);
    return start == 0 ? 0 : start + number_at<uint32_t>(row, at + 4) + 1;
  };
  const size_t options = number_at<uint32_t>(row, 20);
  const size_t end =
      std::max({size_t{64}, end_of_text(32), options == 0 ? 0 : end_of_text(options)});
  return (end + 7) / 8 * 8;
}

/// `nvcc --concat` compresses several images as one, and has a table of their headers in its own.
void take_concatenated(std::string_view header, std::string_view payload, uint64_t packing,
                       Fatbin& fatbin) {
  const size_t count = number_at<uint32_t>(header, 64);
  size_t end = 72;
  for (size_t i = 0; i < count; ++i) {
    if (end > header.size()) refuse_layout();
    const std::string_view row = header.substr(end);
    FatbinImage& image = fatbin.emplace_back(image_described_by(row));
    image.payload = payload;
    image.flags |= packing;
    image.offset = number_at<uint32_t>(row, 4);
    image.unpacked_size = number_at<uint64_t>(row, 8);
    end += size_of_row(row);
  }
  if (end != header.size() || packing == 0) refuse_layout();
}

void take_images(std::string_view& bytes, Fatbin& fatbin) {
  const std::string_view header = bytes.substr(0, number_at<uint32_t>(bytes, 4));
  std::string_view payload = take_block(bytes, number_at<uint32_t>(bytes, 4), 48);
  const uint64_t packing = number_at<uint64_t>(header, 40) & any_packing;
  if (packing != 0) payload = payload.substr(0, number_at<uint32_t>(header, 16));
  if (number_at<uint16_t>(header, 0) == concatenated)
    return take_concatenated(header, payload, packing, fatbin);
  FatbinImage& image = fatbin.emplace_back(image_described_by(header));
  image.payload = payload;
  if (packing != 0) image.unpacked_size = number_at<uint64_t>(header, 56);
}

/// Fills `text` with the start of what `payload` holds.
bool decompress(std::string_view payload, uint64_t flags, std::string& text) {
  const int size = static_cast<int>(text.size());
  if ((flags & packed_with_lz4) != 0)
    return LZ4_decompress_safe_partial(payload.data(), text.data(),
                                       static_cast<int>(payload.size()), size, size) == size;
  const std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(),
                                                                   ZSTD_freeDCtx);
  ZSTD_inBuffer in{payload.data(), payload.size(), 0};
  ZSTD_outBuffer out{text.data(), text.size(), 0};
  return ZSTD_isError(ZSTD_decompressStream(context.get(), &out, &in)) == 0 &&
         out.pos == text.size();
}

}  // namespace

std::string FatbinImage::content(size_t limit) const {
  if ((flags & any_packing) == 0) return std::string(payload.substr(0, limit));
  const uint64_t end = offset + std::min<uint64_t>({limit, unpacked_size, GiB});
  if (end > GiB || payload.size() > GiB) throw Error("its device code is larger than 1 GiB");
  std::string text(end, '\0');
  if (!decompress(payload, flags, text)) throw Error("its device code does not decompress");
  text.erase(0, offset);
  return text;
}

bool is_fatbin(std::string_view bytes) { return bytes.starts_with("\x50\xed\x55\xba"); }

std::vector<Fatbin> fatbins_in(std::string_view bytes) {
  std::vector<Fatbin> found;
  while (true) {
    bytes.remove_prefix(
        std::min(bytes.find_first_not_of('\0'), bytes.size()));  // the linker's padding
    if (bytes.empty()) return found;
    if (!is_fatbin(bytes)) throw Error("its device code is damaged");
    Fatbin& fatbin = found.emplace_back();
    for (std::string_view body = take_block(bytes, number_at<uint16_t>(bytes, 6), 16);
         !body.empty();)
      take_images(body, fatbin);
  }
}

std::optional<Version> toolkit_of_cubin(std::string_view start) {
  static const Pattern named(
      R"(\ACuda compilation tools, release [\d.]+, V(\d{1,2}\.\d\.\d{1,3}))");
  if (!start.starts_with(ELFMAG) || start.size() < sizeof(Elf64_Ehdr)) return std::nullopt;
  // Before its eighth ABI, a cubin has 129 for 12.9 where ELF has its own version.
  const auto number = static_cast<int>(number_at<uint32_t>(start, offsetof(Elf64_Ehdr, e_version)));
  if (number >= 50 && number < 300) return Version{number / 10, number % 10};
  const size_t note = start.find("Cuda compilation tools, ");
  const std::string build = note == std::string::npos ? "" : named.capture(start.substr(note, 80));
  return build.empty() ? std::nullopt : std::optional(parse_version(build));
}

std::string options_of_cubin(std::string_view start) {
  static const Pattern noted(
      R"(\Aptxas\x00Cuda compilation tools[^\x00]*\x00Build [^\x00]*\x00([ -~]*))");
  const size_t note = start.find(std::string_view("ptxas\0Cuda compilation tools", 28));
  return note == std::string::npos ? "" : noted.capture(start.substr(note, 4 * KiB));
}

std::optional<int> virtual_arch_of_cubin(std::string_view start) {
  if (!start.starts_with(ELFMAG)) return std::nullopt;
  if (number_at<uint8_t>(start, EI_ABIVERSION) > 7) {
    // A note of type 1000 has its own version, and then that number.
    constexpr std::string_view head("\xe8\x03\0\0NVIDIA Corp\0", 16);
    const size_t note = start.find(head);
    if (note == std::string_view::npos || note + head.size() + 4 > start.size())
      return std::nullopt;
    return number_at<uint16_t>(start, note + head.size() + 2);
  }
  return number_at<uint8_t>(start, offsetof(Elf64_Ehdr, e_flags) + 2);
}

std::vector<Version> toolkits_of_ptx(const Version& format) {
  if (format.major == 8 && format.minor == 5) return {{12, 5}, {12, 6}};
  if (format.major == 8 && format.minor > 5) return {{12, format.minor + 1}};
  if (format.major < 7 || format.major > 20 || format.minor > 9) return {};
  return {{format.major + 4, format.minor}};
}

}  // namespace curepro
