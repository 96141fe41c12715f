#pragma once

#include "util/files.hpp"

namespace curepro {

/// Throws Error if the case's file `name` lies behind a link to a folder, where a change would
/// reach files that are not the case's.
void require_own_file(const fs::path& folder, const std::string& name);

/// Turns the files `before` into `after` as one step, and writes through no link. The new ones
/// first appear together in a hidden folder, so that whoever reads the case next can finish the
/// change after a kill. At worst, files that were to go are still there.
void change_case_files(const fs::path& folder, const Files& before, const Files& after);

/// Finishes such a change, if one is under way.
void finish_case_change(const fs::path& folder);

}  // namespace curepro
