#pragma once

#include "suite/case_reader.hpp"

namespace curepro {

/// The cases that came with the program, or the folder in CUREPRO_CASES.
fs::path suite_folder();
/// The records that come with the suite.
inline fs::path published_folder() { return suite_folder().parent_path() / "results"; }
/// `folder` itself if it is a case; otherwise every folder in it, at any depth, that is one or
/// looks meant to be one. A case whose case.toml is misnamed is so reported, not passed over.
Paths case_folders(const fs::path& folder);
/// Throws Error if a file or folder at `path` would become part of a case, and so make that case's
/// records stale.
void require_outside_cases(const fs::path& path);

/// The reproducer, then the siblings.
Subjects subjects_of(const CasePtr& owner);

/// Cases that were read, and a message for each that could not be.
struct Selection {
  Subjects subjects;
  Strings errors;

  /// Each case once.
  std::vector<CasePtr> cases() const;
};

/// Each request is a folder, or CASE or CASE.SIBLING of the suite. None means the whole suite.
Selection select_leniently(const Strings& requests);
/// The same, but any error is thrown.
Selection select_cases(const Strings& requests);
/// A case's reproducer, or the sibling that is named.
Subject select_one(const std::string& request);

/// The rows of the suite, to name known bugs with; none if there is no suite.
Subjects known_subjects();
/// All rows, of `chosen` and of the suite, in the families that `chosen` have. The suite is read
/// only if they have any.
Subjects with_relatives(Subjects chosen);
/// `chosen`, their siblings, and the rows of every other case of the suite that can be read.
Subjects with_suite(Subjects chosen);

/// The rows that --accept names; a case stands for its siblings too. Throws Error for a name that
/// fits nothing, since it would accept nothing and go unnoticed.
Strings rows_named(const Strings& accepted, const Subjects& subjects);

}  // namespace curepro
