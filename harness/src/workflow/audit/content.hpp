#pragma once

#include "util/files.hpp"

namespace curepro {

// What a file is. Its content decides; its name only tells one kind of text from another.

enum class Content {
  compiled,
  archive,
  foreign,  ///< it may hold CUDA code, in a form that curepro does not read
  text,     ///< in any encoding
  data
};
Content content_of(std::string_view start);

/// What `foreign` content is, such as "a 7z archive".
std::string foreign_kind(std::string_view start);

/// Code, or a script or makefile. Those name nvcc and quote errors, and yet are no log.
bool is_source_text(const fs::path& name, std::string_view start);
/// Text for people, or a tool's settings or notes. It may quote a log of some other build.
bool is_document_name(const fs::path& name);
/// What a build system makes as it tries out the compiler, where an error is no failure.
bool is_probe_name(const fs::path& name);

bool is_json(std::string_view start);
bool is_compile_database(const fs::path& name, std::string_view text);
/// Whether all of it is UTF-8, with no NUL.
bool is_utf8(std::string_view text);

}  // namespace curepro
