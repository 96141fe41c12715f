#include "shrink/headers.hpp"

#include <set>

#include "source/includes.hpp"
#include "util/lists.hpp"

namespace curepro {
namespace {

/// The files of a case as they include each other.
class CaseHeaders {
 public:
  CaseHeaders(const Files& files, const Inclusion& inclusion)
      : files_(files), finder_({}, inclusion.folders, [&files](const fs::path& path) {
          const fs::path name = path.lexically_normal();
          return files.contains(name) ? name : fs::path();
        }) {}

  /// Each file comes after those that it includes.
  Strings reached_from(const Strings& roots) {
    std::set<fs::path> entered;
    Strings order;
    const IncludeWalk walk{
        .enter = [&](auto& file) { return entered.insert(file).second ? lines_in(file) : nullptr; },
        .visit = [&](auto& file, auto& line) { return included_by(file, line); },
        .leave = [&](auto& file) { order.push_back(file); }};
    for (const std::string& root : roots) walk.start_at(root);
    return order;
  }

  /// The source with all its headers in it, but for those that are `shared`.
  std::string flattened(const fs::path& source, const Strings& shared) {
    std::set<fs::path> closed;  // being read, or not to be read again
    Tokens flat;
    int previous = 0;
    const auto visit = [&](const fs::path& file, SourceLine line) {
      const bool is_apart = line.number != std::exchange(previous, line.last_number) + 1;
      Paths headers = included_by(file, line);
      if (!headers.empty() && !has(shared, headers[0].native())) return headers;
      if (!headers.empty() && file != source)
        line.text = '"' + headers[0].lexically_relative(source.parent_path()).string() + '"';
      if (file == source || !says_once(line))
        add_tokens(line, is_apart ? Spacing::empty_line : Spacing::line, flat);
      return Paths{};
    };
    IncludeWalk{
        .enter = [&](auto& file) { return closed.insert(file).second ? lines_in(file) : nullptr; },
        .visit = visit,
        .leave =
            [&](auto& file) {
              if (!is_read_once(*lines_in(file))) closed.erase(file);
            }}
        .start_at(source);
    return print_tokens(flat);
  }

 private:
  static bool says_once(const SourceLine& line) {
    return line.directive == "pragma" && line.text == "once";
  }

  static bool is_read_once(const SourceLines& lines) {
    return any_of(lines, says_once) || include_guard_of(lines, Branches(lines)) != nowhere;
  }

  const SourceLines* lines_in(const fs::path& file) {
    if (!files_.contains(file)) return nullptr;
    const auto [lines, is_new] = lines_.try_emplace(file);
    if (is_new) lines->second = source_lines(files_.at(file).content);
    return &lines->second;
  }

  /// The case's file that the line includes, if there is one.
  Paths included_by(const fs::path& file, const SourceLine& line) {
    const std::optional<HeaderName> name = header_name_in(line);
    const fs::path header = name ? finder_.find(*name, file) : fs::path();
    return header.empty() ? Paths{} : Paths{header};
  }

  const Files& files_;
  HeaderFinder finder_;
  std::map<fs::path, SourceLines> lines_;
};

}  // namespace

SourceTexts texts_reached(const Files& files, const Inclusion& inclusion) {
  CaseHeaders headers(files, inclusion);
  const Strings own = headers.reached_from(inclusion.sources);
  Strings roots = inclusion.sources;
  append(roots, inclusion.others);
  SourceTexts texts;
  for (const std::string& name : headers.reached_from(roots))
    texts.push_back({name, files.at(name).content, !has(own, name)});
  return texts;
}

Files with_headers_inlined(Files files, const Inclusion& inclusion) {
  for (const std::string& source : inclusion.sources) {
    if (!files.contains(source)) continue;
    Strings rest = inclusion.sources;
    std::erase(rest, source);
    append(rest, inclusion.others);
    CaseHeaders headers(files, inclusion);
    files[source].content = headers.flattened(source, headers.reached_from(rest));
  }
  return files;
}

}  // namespace curepro
