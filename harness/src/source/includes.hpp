#pragma once

#include <optional>
#include <unordered_map>

#include "source/tokens.hpp"

namespace curepro {

/// What an #include asks for.
struct HeaderName {
  std::string name;
  bool is_quoted = true;
  bool is_next = false;  ///< of #include_next
};

bool is_include(const SourceLine& line);
/// From "name" or <name>; nothing for other text, such as a macro.
std::optional<HeaderName> header_name_in(std::string_view text);
/// Nothing for a line that is no #include, or whose header is named by a macro.
std::optional<HeaderName> header_name_in(const SourceLine& line);
/// Those that a source includes by name, under whatever condition.
std::vector<HeaderName> headers_named_in(std::string_view source);

/// By its name alone: whether C, C++, POSIX or the host compiler brings it.
bool is_standard_header(std::string_view name);
/// The same for a CUDA toolkit and its libraries.
bool is_toolkit_header(std::string_view name);

/// Finds headers in the order in which a compiler does, and remembers its answers.
class HeaderFinder {
 public:
  /// The one name by which the file at a path is known; empty if there is none.
  using Locate = std::function<fs::path(const fs::path&)>;
  static fs::path on_disk(const fs::path& path);

  explicit HeaderFinder(Paths quote_folders = {}, Paths folders = {}, Locate locate = on_disk);

  /// Empty if it is not found. `from` is the file that includes it.
  const fs::path& find(const HeaderName& header, const fs::path& from);

 private:
  fs::path search(const HeaderName& header, const fs::path& from) const;

  Paths quote_folders_;
  Paths folders_;
  Locate locate_;
  std::unordered_map<std::string, fs::path> found_;
};

/// Goes through a file and its headers in the preprocessor's order, at any depth.
struct IncludeWalk {
  /// A file's lines, which have to last until it is left; null to pass it over. It has to pass over
  /// a file that is still open, or a cycle would never end.
  std::function<const SourceLines*(const fs::path& file)> enter;
  /// Gets each line, and gives the headers to go into there.
  std::function<Paths(const fs::path& file, const SourceLine& line)> visit;
  std::function<void(const fs::path& file)> leave = [](const fs::path&) {};

  void start_at(const fs::path& file) const;
};

}  // namespace curepro
