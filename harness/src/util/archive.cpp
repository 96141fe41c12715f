#include "util/archive.hpp"

#include <fcntl.h>

#include "util/interrupt.hpp"
#include "util/libarchive.hpp"
#include "util/lists.hpp"

namespace curepro {
namespace {

fs::path without_top_folder(const char* name) {
  const Strings parts = split(name != nullptr ? name : "", "/");
  if (parts.empty() || name[0] == '/' || has(parts, ".."))
    throw Error("its entry {} would land outside the folder", name != nullptr ? name : "");
  const long top = parts[0] == "." && parts.size() > 1 ? 2 : 1;
  return join({parts.begin() + top, parts.end()}, "/");
}

/// False for the top folder itself.
bool place_entry(archive_entry* entry, const fs::path& folder) {
  const fs::path relative = without_top_folder(archive_entry_pathname(entry));
  if (relative.empty()) return false;
  if (const char* original = archive_entry_hardlink(entry)) {
    archive_entry_set_hardlink(entry, (folder / without_top_folder(original)).c_str());
  } else if (const char* target = archive_entry_symlink(entry)) {
    if (!is_inside(folder / relative.parent_path() / target, folder))
      throw Error("its link {} leads outside the folder", relative.string());
  } else if (archive_entry_filetype(entry) != AE_IFREG &&
             archive_entry_filetype(entry) != AE_IFDIR) {
    throw Error("its entry {} is no file, folder or link", relative.string());
  }
  archive_entry_set_pathname(entry, (folder / relative).c_str());
  archive_entry_set_perm(entry, (archive_entry_perm(entry) & 0755U) | 0600U);
  return true;
}

void extract_entries(const Archive& in, const fs::path& folder) {
  const Archive out(archive_write_disk_new(), archive_write_free);
  archive_write_disk_set_options(out.get(),
                                 ARCHIVE_EXTRACT_SECURE_SYMLINKS | ARCHIVE_EXTRACT_SECURE_NODOTDOT);
  archive_entry* entry = nullptr;
  for (int status = 0; (status = archive_read_next_header(in.get(), &entry)) != ARCHIVE_EOF;) {
    throw_if_interrupted();
    check_archive(status, in);
    if (!place_entry(entry, folder)) continue;
    // A write that fails comes back as a mere warning.
    status = archive_read_extract2(in.get(), entry, out.get());
    check_archive(status == ARCHIVE_OK ? status : ARCHIVE_FATAL, in);
  }
  check_archive(archive_write_close(out.get()), out);
}

Archive open_any_archive(const fs::path& archive) {
  Archive in(archive_read_new(), archive_read_free);
  for (const auto support :
       {archive_read_support_format_zip_seekable, archive_read_support_format_tar,
        archive_read_support_format_raw, archive_read_support_format_empty,
        archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
        archive_read_support_filter_xz, archive_read_support_filter_zstd})
    support(in.get());
  check_archive(archive_read_open_filename(in.get(), archive.c_str(), 256 * KiB), in);
  return in;
}

/// Shorter than `size` only at the end of the entry.
std::string read_piece(const Archive& in, size_t size) {
  throw_if_interrupted();
  std::string piece(size, '\0');
  const la_ssize_t count = archive_read_data(in.get(), piece.data(), size);
  check_archive(count < 0 ? ARCHIVE_FATAL : ARCHIVE_OK, in);
  piece.resize(count);
  return piece;
}

/// Pays for an entry as its size becomes known. An empty one costs time too.
class EntryCost {
 public:
  explicit EntryCost(UnpackBudget& budget) : budget_(budget) { grow_to(16 * KiB); }

  void grow_to(uint64_t size) {
    if (size <= paid_) return;
    budget_.spent += size - paid_;
    paid_ = size;
    if (size > budget_.each || budget_.spent > budget_.all)
      throw Error("it unpacks past the limit of {} for one file or {} in all",
                  format_size(budget_.each), format_size(budget_.all));
  }

 private:
  UnpackBudget& budget_;
  uint64_t paid_ = 0;
};

}  // namespace

void extract_archive(const fs::path& archive, const fs::path& folder) {
  const Archive in(archive_read_new(), archive_read_free);
  archive_read_support_format_tar(in.get());
  archive_read_support_filter_gzip(in.get());
  archive_read_support_filter_xz(in.get());
  make_folders(folder);
  try {
    check_archive(archive_read_open_filename(in.get(), archive.c_str(), 256 * KiB), in);
    extract_entries(in, real_path(folder));
  } catch (const Error& error) {
    throw Error("cannot unpack {}: {}", archive.string(), error.what());
  }
}

bool is_archive(std::string_view start) {
  constexpr std::array magics{"PK\3\4", "PK\5\6", "\x1f\x8b", "\xfd\x37zXZ", "\x28\xb5\x2f\xfd"};
  const auto has_at = [&](size_t offset, std::string_view magic) {
    return start.size() > offset && start.substr(offset).starts_with(magic);
  };
  const bool is_bzip2 = has_at(0, "BZh") && has_at(4, "1AY&SY");
  const bool is_tar = has_at(257, "ustar") && contains(start, std::string_view("\0", 1));
  return is_bzip2 || is_tar || any_of(magics, [&](auto magic) { return has_at(0, magic); });
}

void for_each_entry(const fs::path& archive, const fs::path& file, UnpackBudget& budget,
                    const std::function<uint64_t(std::string_view start)>& keep,
                    const std::function<void(const std::string& name)>& use) {
  const Archive in = open_any_archive(archive);
  archive_entry* entry = nullptr;
  for (int status = 0; (status = archive_read_next_header(in.get(), &entry)) != ARCHIVE_EOF;) {
    // "Retry" is how libarchive offers to go on after a damaged header.
    check_archive(status == ARCHIVE_RETRY ? ARCHIVE_FATAL : status, in);
    const bool is_lone = archive_format(in.get()) == ARCHIVE_FORMAT_RAW;
    if (is_lone && archive_filter_code(in.get(), 0) == ARCHIVE_FILTER_NONE)
      throw Error("it is cut short or damaged");
    EntryCost cost(budget);
    cost.grow_to(archive_entry_size(entry));
    // What a link leads to is an entry of its own.
    if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry) != nullptr)
      continue;
    std::string piece = read_piece(in, start_size);
    const uint64_t needed = keep(piece);
    const Descriptor out = open_file(file, O_WRONLY | O_CREAT | O_TRUNC);
    for (uint64_t done = 0; !piece.empty(); piece = read_piece(in, 64 * KiB)) {
      cost.grow_to(done += piece.size());
      write_all(out, piece, file);
      if (done >= needed) break;
    }
    const char* name = is_lone ? "" : archive_entry_pathname(entry);
    use(name != nullptr ? name : "a file whose name is not ASCII");
  }
}

}  // namespace curepro
