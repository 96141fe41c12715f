#include "suite/case_change.hpp"

#include "util/error.hpp"

namespace curepro {
namespace {

constexpr std::string_view pending_folder = ".replacement";

bool is_plain_folder(const fs::path& path) { return is_folder(path) && !fs::is_symlink(path); }

/// A rename takes the place of a link or of one name of a file, and leaves the content alone.
void move_files(const fs::path& folder, const fs::path& below) {
  for (const fs::path& entry : list_folder(folder / pending_folder / below)) {
    const fs::path name = below / entry.filename();
    if (is_plain_folder(entry)) {
      move_files(folder, name);
      continue;
    }
    require_own_file(folder, name);
    std::error_code error;
    fs::rename(entry, folder / name, error);
    // Another reader may have moved it meanwhile.
    if (error && is_file(entry))
      throw Error("cannot replace {}: {}", (folder / name).string(), error.message());
  }
}

}  // namespace

void require_own_file(const fs::path& folder, const std::string& name) {
  for (fs::path part = fs::path(name).parent_path(); !part.empty(); part = part.parent_path()) {
    if (!fs::is_symlink(folder / part)) continue;
    throw Error(
        "{} is a link to a folder, and curepro changes no file behind one; work on a copy of the "
        "case, made with `cp -rL`",
        (folder / part).string());
  }
}

void change_case_files(const fs::path& folder, const Files& before, const Files& after) {
  Files changed;
  Strings gone;
  for (const auto& [name, file] : before) {
    const auto kept = after.find(name);
    // A link to another of the case's files would change with that.
    const bool is_alias =
        fs::is_symlink(folder / name) && is_inside(real_path(folder / name), real_path(folder));
    if (kept != after.end() && kept->second.content == file.content && !is_alias) continue;
    require_own_file(folder, name);
    if (kept == after.end()) {
      gone.push_back(name);
    } else {
      changed.insert(*kept);
    }
  }
  remove_tree(folder / pending_folder);
  write_folder_atomically(folder / pending_folder, changed);
  finish_case_change(folder);
  for (const std::string& name : gone) {
    std::error_code not_empty;
    for (fs::path part = name; !part.empty() && fs::remove(folder / part, not_empty);)
      part = part.parent_path();
  }
}

void finish_case_change(const fs::path& folder) {
  if (!is_plain_folder(folder / pending_folder)) return;
  move_files(folder, {});
  remove_tree(folder / pending_folder);
}

}  // namespace curepro
