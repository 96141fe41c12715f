#pragma once

#include <filesystem>
#include <map>
#include <utility>

#include "util/text.hpp"
#include "util/units.hpp"

namespace curepro {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

/// Owns a file descriptor; -1 is none.
class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor();

  int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }

 private:
  int fd_;
};

std::string errno_text();
Descriptor open_file(const fs::path& file, int flags, unsigned mode = 0666);
void write_all(const Descriptor& out, std::string_view content, const fs::path& name);

// These answer "no" or "nothing" for a path that cannot be looked at.
bool is_file(const fs::path& path);
bool is_folder(const fs::path& path);
bool is_executable(const fs::path& path);
bool is_script(const fs::path& file);

Paths list_folder(const fs::path& folder);
Paths glob(const std::string& wildcard);

/// What a search of folders came upon. No file or folder is there twice, whatever leads to it.
struct FoundFiles {
  Paths named;  ///< the paths searched that are no folder, pipes too
  Paths found;  ///< the plain files in the folders, in order
  struct Unreadable {
    fs::path path;
    std::string reason;
  };
  std::vector<Unreadable> unreadable;  ///< folders that cannot be listed, and links to nothing
  Paths hidden;                        ///< folders such as .git, which are not entered
};
/// Follows links. Throws Error if one of the `tops` is not there.
FoundFiles files_below(const Paths& tops);

/// Absolute, with the links that exist resolved and no trailing slash.
fs::path real_path(const fs::path& path);
bool is_inside(const fs::path& path, const fs::path& folder);
std::string read_file(const fs::path& file, uint64_t size_limit = GiB);
void make_folders(const fs::path& folder);
void make_link(const fs::path& target, const fs::path& link);
enum class FileMode { plain, executable };
void write_file(const fs::path& file, std::string_view content, FileMode mode = FileMode::plain);

/// What an atomic write has to survive.
enum class Survives { kill, power_cut };
/// Readers see the old content or the new, never a part, and what a kill leaves is hidden. A file
/// that was there keeps its permissions.
void write_atomically(const fs::path& file, std::string_view content,
                      Survives survives = Survives::kill, FileMode mode = FileMode::plain);

/// A file in memory.
struct File {
  std::string content;
  FileMode mode = FileMode::plain;
};
/// By their paths below some folder.
using Files = std::map<std::string, File>;
void write_files(const fs::path& folder, const Files& files);

/// Throws Error unless there is nothing at `folder`, or a folder with nothing in it.
void require_no_files_at(const fs::path& folder);
/// Such a folder gets all the files or none.
void write_folder_atomically(const fs::path& folder, const Files& files);

/// From now on, what is created in this folder is open to its group, whatever the umask.
void share_with_group(const fs::path& folder);
/// Removes what it can, read-only folders too, and follows no link.
void remove_tree(const fs::path& path) noexcept;
uint64_t tree_size(const fs::path& path);
uint64_t free_space(const fs::path& folder);
fs::path own_executable();

}  // namespace curepro
