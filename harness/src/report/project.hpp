#pragma once

#include "model/case.hpp"
#include "workflow/project/outcome.hpp"

namespace curepro {

// What an upgrade does to a user's project. `known` are the cases that its groups may name.

std::string project_text(const ProjectChanges& changes, const Subjects& known);
std::string project_markdown(const ProjectChanges& changes, const Subjects& known,
                             const std::string& title);
/// A test for each file.
std::string project_junit(const ProjectChanges& changes);
/// One line for each group of errors.
std::string project_json(const ProjectChanges& changes);

/// "24 entries, 24 use CUDA: 24 judged...", with each reason for leaving some unjudged.
std::string project_count(const ProjectChanges& changes);

std::string per_file_text(const ProjectChanges& changes);
std::string per_file_json(const ProjectChanges& changes);

}  // namespace curepro
