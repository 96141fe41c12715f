#include "workflow/guards/guards.hpp"

#include <set>

#include "source/directives.hpp"
#include "source/macros.hpp"
#include "util/interrupt.hpp"
#include "workflow/guards/guard_status.hpp"

namespace curepro {
namespace {

constexpr uint64_t largest_source = 64 * MiB;

bool is_cmake_file(const fs::path& file) {
  static const Pattern name(R"((?:\ACMakeLists\.txt|\.cmake)(?:\.in)?\z)");
  return name.found_in(file.filename().native());
}

bool is_code_file(const fs::path& file) {
  static const Pattern name(
      R"((?i)\.(?:cuh?|[ch](?:pp|xx|\+\+)?|cc|hh|in[lc]|[it]pp|tcc|txx|cuinl)(?:\.in)?\z)");
  // Headers in the style of the standard library's have no ending.
  return name.found_in(file.filename().native()) ||
         (!file.has_extension() && contains(file.native(), "include/"));
}

std::string source_text(const fs::path& file) {
  std::string text = with_plain_spacing(read_file(file, largest_source));
  if (has(text, '\0')) throw Error("it is UTF-16 or binary; save it as UTF-8");
  return text;
}

/// The project's own macros, as far as they can be followed without knowing how it is built.
class ProjectMacros {
 public:
  void collect(const std::vector<SourceLine>& lines, const fs::path& file) {
    Strings open;
    std::string include_guard;
    for (const SourceLine& line : lines) {
      if (line.directive == "if") open.push_back(line.text);
      if (line.directive == "endif" && !open.empty()) open.pop_back();
      if (line.directive != "define") continue;
      auto [name, macro] = parse_define(line.text);
      if (macro.body.size() > 100) continue;
      if (macro.body.empty() && open == Strings{"!defined(" + name + ")"}) include_guard = open[0];
      const bool is_sure = open.empty() || open == Strings{include_guard};
      definitions_[name].push_back({std::move(macro), file, is_sure});
    }
  }

  /// One that stands for a version often has a second definition, for builds without CUDA.
  void settle() {
    for (const auto& [name, found] : definitions_) {
      if (is_certain(found) &&
          (found[0].macro.parameters || contains(name, "VER") || contains(name, "CUDA")))
        shared_.define(name, found[0].macro);
    }
    // In rounds, since one such macro may be made of another.
    for (int round = 0; round < 4; ++round) {
      for (const auto& [name, found] : definitions_) {
        std::vector<Macro> versions;
        for (const Definition& one : found) {
          if (any_of(one.macro.body, [&](auto& token) { return shared_.is_version(token); }))
            add_once(versions, one.macro);
        }
        if (!versions.empty())
          shared_.define(name, versions.size() == 1 ? versions[0] : Macro{.body = {"$other"}});
      }
    }
  }

  /// With the constants that only this file has.
  Macros of(const fs::path& file, const std::vector<SourceLine>& lines) const {
    Macros macros = shared_;
    for (const SourceLine& line : lines) {
      const auto found = line.directive == "define"
                             ? definitions_.find(parse_define(line.text).first)
                             : definitions_.end();
      if (found == definitions_.end()) continue;
      std::vector<Definition> own = found->second;
      std::erase_if(own, [&](const Definition& one) { return one.file != file; });
      if (is_certain(own)) macros.define(found->first, own[0].macro);
    }
    return macros;
  }

  bool may_test_version(const std::string& condition) const {
    static const Pattern telling(R"(_CCCL_|(?:CUDA|CUDACC|CUDART|NVCC|CTK)_VER)");
    return telling.found_in(condition) ||
           any_of(tokens_of(condition), [&](auto& token) { return shared_.is_version(token); });
  }

 private:
  struct Definition {
    Macro macro;
    fs::path file;
    bool is_sure;
  };

  static bool is_certain(const std::vector<Definition>& found) {
    return !found.empty() && all_of(found, [&](const Definition& one) {
      return one.is_sure && one.macro == found[0].macro;
    });
  }

  std::map<std::string, std::vector<Definition>> definitions_;
  Macros shared_;
};

/// The case whose name or report the comments around a line have.
const Subject* case_cited_near(const Strings& text, size_t line, const Subjects& known) {
  static const Pattern comment(
      R"(\A\s*(?://|/\*|\*|#(?:\s+[^a-z\s]|\s+[a-z]+[^a-z\s]|#|\s*\z)|# (?:[a-df-hj-z]|i[^f]|e[^ln])))");
  static const Pattern on_github(R"(github\.com/([^/]+/[^/]+)/(?:issues|pull)/(\d+))");
  static const Pattern scheme(R"(\Ahttps?://(?:www\.)?|/\z)");
  size_t first = line;
  size_t last = line;
  while (first > 0 && line - first < 12 && comment.found_in(text[first - 1])) --first;
  while (last + 1 < text.size() && last - line < 12 &&
         (comment.found_in(text[last + 1]) || trim(text[last]).ends_with('\\')))
    ++last;
  const std::string around = join(
      {text.begin() + static_cast<long>(first), text.begin() + static_cast<long>(last) + 1}, "\n");
  return first_where(known, [&](const Subject& row) {
    Strings names{escape_pattern(row.owner->name)};
    for (const std::string& link : row.owner->links) {
      names.push_back(escape_pattern(scheme.replace(link, "")));
      if (const auto parts = on_github.groups(link))
        names.push_back(escape_pattern((*parts)[1] + "#" + (*parts)[2]));
    }
    return Pattern(fmt::format(R"((?i)(?:\A|[^\w-])(?:{})(?:[^\w-]|\z))", join(names, "|")))
        .found_in(around);
  });
}

class FileScanner {
 public:
  FileScanner(const fs::path& file, const ProjectMacros& project, const Range& supported,
              const Subjects& known)
      : file_(file),
        text_(source_text(file)),
        project_(project),
        supported_(supported),
        known_(known) {}

  void scan(std::vector<Guard>& guards) {
    lines_ = is_cmake_file(file_) ? cmake_branches(text_) : source_lines(text_);
    for (const SourceLine& line : lines_) {
      if (line.directive == "if") starts_.push_back(around_.size());
      if (starts_.empty()) continue;
      if (line.directive == "elif" || line.directive == "else") around_.back().holds = false;
      if (line.directive == "if" || line.directive == "elif") {
        around_.push_back({examine(line, guards)});
        texts_.push_back(line.text);
      } else if (line.directive == "endif") {
        around_.resize(starts_.back());
        texts_.resize(starts_.back());
        starts_.pop_back();
      }
    }
  }

 private:
  std::optional<Expression> condition_of(const SourceLine& line) {
    if (is_cmake_file(file_)) {
      bool of_nvcc = false;
      for (size_t i = 0; i < texts_.size(); ++i)
        of_nvcc = of_nvcc || (around_[i].holds && contains(texts_[i], "NVIDIA"));
      const std::string condition = cmake_condition(line.text, of_nvcc);
      return contains(condition, "$") ? std::optional(parse_expression(tokens_of(condition)))
                                      : std::nullopt;
    }
    if (!project_.may_test_version(line.text)) return std::nullopt;
    if (!macros_) macros_ = project_.of(file_, lines_);
    return macros_->condition(line.text);
  }

  Expression examine(const SourceLine& line, std::vector<Guard>& guards) {
    Guard guard{.file = file_, .line = line.number, .text = join(split(line.text, " \t"), " ")};
    try {
      const std::optional<Expression> condition = condition_of(line);
      if (!condition || !condition->uses()) return {"unknown"};
      judge_guard(*condition, around_, supported_, guard);
      if (printed_.empty()) printed_ = lines_of(text_);
      if (const Subject* row = case_cited_near(printed_, line.number - 1, known_))
        compare_with_case(*condition, *row, supported_, guard);
      guards.push_back(guard);

      return *condition;
    } catch (const Error& error) {
      guard.detail = fmt::format("it cannot be evaluated: {}", error.what());
      guards.push_back(guard);
      return {"unknown"};
    }
  }

  const fs::path& file_;
  std::string text_;
  const ProjectMacros& project_;
  const Range& supported_;
  const Subjects& known_;
  std::vector<SourceLine> lines_;
  Strings printed_;
  std::optional<Macros> macros_;
  std::vector<Enclosing> around_;
  Strings texts_;               ///< of each in `around_`
  std::vector<size_t> starts_;  ///< where each open #if begins in `around_`
};

}  // namespace

GuardReport find_guards(const Paths& paths, const Range& supported, const Subjects& known) {
  Paths files;
  std::set<fs::path> seen;
  for (const fs::path& top : paths) {
    const FoundFiles below = files_below({top});
    for (const fs::path& file : below.named.empty() ? below.found : below.named) {
      const bool is_wanted = file == top || ((is_code_file(file) || is_cmake_file(file)) &&
                                             !contains(file.native(), "CMakeFiles/"));
      if (is_wanted && seen.insert(real_path(file)).second) files.push_back(file);
    }
  }
  GuardReport report{files.size()};
  ProjectMacros macros;
  std::erase_if(files, [&](const fs::path& file) {
    throw_if_interrupted();
    try {
      const std::string text = source_text(file);
      if (!is_cmake_file(file)) macros.collect(source_lines(text), file);
      return false;
    } catch (const Error& error) {
      report.guards.push_back({.file = file, .line = 1, .detail = error.what()});
      return true;
    }
  });
  macros.settle();
  for (const fs::path& file : files) {
    throw_if_interrupted();
    FileScanner(file, macros, supported, known).scan(report.guards);
  }
  return report;
}

}  // namespace curepro
