#include "workflow/guards/guards.hpp"

#include "results/families.hpp"
#include "source/branches.hpp"
#include "source/cmake_condition.hpp"
#include "util/interrupt.hpp"
#include "workflow/guards/citations.hpp"
#include "workflow/guards/guard_status.hpp"
#include "workflow/guards/project_sources.hpp"

namespace curepro {
namespace {

/// What all the files are judged by.
struct GuardRules {
  const Range& range;
  Moments supported;
  Citations citations;
  Families families;
};

/// Whether a supported series before the first known one gives the test another answer than that.
bool differs_before_timeline(const Expression& test, const Range& supported) {
  const Version oldest = timeline().front().version.nvcc;
  return any_of(supported.landmarks(), [&](const Version& named) {
    return named.major < oldest.major &&
           test.truth(nvcc_facts({named.series()})) != test.truth(nvcc_facts({oldest.series()}));
  });
}

/// Finds and judges the guards of one file.
class FileScanner {
 public:
  FileScanner(const ProjectFile& file, ProjectSources& project, const GuardRules& rules)
      : file_(file), project_(project), rules_(rules), variables_(&project.variables()) {
    if (file.is_cmake) variables_.collect(file.directives);
  }

  std::vector<Guard> scan() {
    Branches(file_.directives).follow(Place{}, [&](const Branch& branch, const Place& place) {
      return examine(branch.start, place);
    });
    return std::move(guards_);
  }

 private:
  /// What is known where a branch starts.
  struct Place {
    Reach reach;
    Truth is_nvcc = Truth::unknown;  ///< by CMake's tests of which compiler it is
  };

  /// Gives what is known where the condition at `index` is true, and where it is false.
  std::pair<Place, Place> examine(size_t index, const Place& place) {
    const SourceLine& line = file_.directives[index];
    std::pair after(place, place);
    const bool may_ask_compiler =
        file_.is_cmake || contains(line.text, "__NVCC__") || contains(line.text, "__CUDACC__");
    if (line.directive != "if" && line.directive != "elif") return after;
    if (!may_ask_compiler && !names_version(line)) return after;
    try {
      const Expanded condition =
          file_.is_cmake ? cmake_condition(line, after) : macros().condition(line.text);
      const Expression& test = condition.expression;
      const bool is_exact = test.uses_version()
                                ? add_guard(index, condition, place.reach)
                                : test.uses(Fact::is_nvcc) && !test.uses(Fact::uses_cuda);
      if (is_exact) std::tie(after.first.reach, after.second.reach) = place.reach.split_by(test);
    } catch (const Error& error) {
      if (!names_version(line)) return after;
      guards_.push_back(unknown_guard(line));
      guards_.back().detail = fmt::format("it cannot be evaluated: {}", error.what());
    }
    return after;
  }

  /// Also notes in the two `places` what it says about the compiler.
  Expanded cmake_condition(const SourceLine& line, std::pair<Place, Place>& places) const {
    const CMakeCondition written(line.text);
    const Truth is_nvcc = places.first.is_nvcc;
    places.first.is_nvcc = written.nvcc_where(true, is_nvcc);
    places.second.is_nvcc = written.nvcc_where(false, is_nvcc);
    return {written.expression(variables_, is_nvcc)};
  }

  Guard unknown_guard(const SourceLine& line) const {
    return {file_.path, line.number, join(split(line.text, " \t\n"), " ")};
  }

  /// Says whether the condition surely means what it was taken for.
  bool add_guard(size_t index, const Expanded& condition, const Reach& reach) {
    const SourceLine& line = file_.directives[index];
    const Expression& test = condition.expression;
    Guard guard = unknown_guard(line);
    const bool lacks_macro = judge_without_missing_macro(line, guard);
    const bool may_be_other_cccl = test.uses_cccl() && project_.has_own_cccl();
    if (!lacks_macro) {
      judge_guard(test, reach, rules_.supported,
                  file_.is_cmake ? Notation::dotted : Notation::plain, guard);
      if (guard.is_finding() && !condition.doubt.empty()) guard.make_unknown(condition.doubt);
      if (guard.version_is_moot && may_be_other_cccl)
        guard.make_unknown("the project seems to bring a CCCL of its own");
      if (guard.version_is_moot && differs_before_timeline(version_part(test), rules_.range))
        guard.make_unknown("it matters to a supported release that is older than any known one");
      if (guard.status == GuardStatus::never && is_refusal(index + 1))
        guard.detail = "it refuses releases that you do not support, so you may want to keep it";
      if (const Subject* row = rules_.citations.cited_in(comments_around(line))) {
        compare_with_case(version_part(test), *row, rules_.range, guard);
        guard.relatives = rules_.families.outlasting(*row, rules_.range);
      }
    }
    guards_.push_back(std::move(guard));
    return !lacks_macro && !may_be_other_cccl && condition.doubt.empty();
  }

  const Macros& macros() {
    if (!macros_) {
      macros_ = project_.macros().of(file_.directives);
      missing_ = project_.missing_macros(file_);
    }
    return *macros_;
  }

  /// Judges the guard if it tests a macro that the file lacks there, and says whether it did.
  bool judge_without_missing_macro(const SourceLine& line, Guard& guard) {
    if (missing_.empty()) return false;
    Macros as_compiled(&macros());
    Strings remarks;
    for (const auto& [name, header, until_line] : missing_) {
      if (line.number > until_line) continue;
      Macro macro = Macro::undefined();
      macro.doubt =
          fmt::format("{} counts as 0 here, since {} is not included before", name, header);
      remarks.push_back(macro.doubt);
      as_compiled.define(name, macro);
    }
    const auto [expression, remark] = as_compiled.condition(line.text);
    if (!has(remarks, remark)) return false;
    guard.detail = remark;
    const Truth truth = expression.truth(nvcc_facts({}));
    if (truth == Truth::unknown) return true;
    guard.status = truth == Truth::yes ? GuardStatus::always : GuardStatus::never;
    guard.holds_for = truth == Truth::yes ? "*" : "none";
    guard.version_is_moot = true;
    return true;
  }

  bool names_version(const SourceLine& line) const {
    if (!file_.is_cmake) return project_.macros().may_test_version(line.text);
    return any_of(tokens_of(line.text),
                  [&](const std::string& word) { return variables_.named(word).has_value(); });
  }

  /// Whether the directive at `index` stops the build.
  bool is_refusal(size_t index) const {
    if (index >= file_.directives.size()) return false;
    const SourceLine& line = file_.directives[index];
    return line.directive == "error" ||
           (line.directive == "message" && line.text.starts_with("FATAL_ERROR"));
  }

  /// The line as it is written, with the comments that touch it.
  std::string comments_around(const SourceLine& line) {
    constexpr int farthest = 12;
    if (written_.empty()) read_written_lines();
    const auto is_comment = [&](int number) {
      return number > 0 && static_cast<size_t>(number) <= written_.size() &&
             !has_code_.contains(number) && !trim(written_[number - 1]).empty();
    };
    int first = line.number;
    int last = line.last_number;
    while (line.number - first < farthest && is_comment(first - 1)) --first;
    while (last - line.last_number < farthest && is_comment(last + 1)) ++last;
    std::string text;
    for (; first <= last && static_cast<size_t>(first) <= written_.size(); ++first)
      text += written_[first - 1] + '\n';
    return text;
  }

  void read_written_lines() {
    const std::string text = read_source(file_.path);
    written_ = lines_of(text);
    const SourceLines lines = file_.is_cmake ? cmake_lines(text) : source_lines(text);
    for (const SourceLine& line : lines) has_code_.insert({line.number, line.last_number});
  }

  const ProjectFile& file_;
  ProjectSources& project_;
  const GuardRules& rules_;
  CMakeVariables variables_;
  std::optional<Macros> macros_;
  std::vector<MissingMacro> missing_;
  Strings written_;
  std::set<int> has_code_;  ///< the lines that start or end some
  std::vector<Guard> guards_;
};

}  // namespace

GuardReport find_guards(const Paths& paths, const Range& supported, const Subjects& known) {
  if (!any_of(timeline(), [&](auto& one) { return !one.is_future && one.may_be_in(supported); }))
    throw Error("--cuda: no known release is in the range {}", supported.str());
  const GuardRules rules{supported, moments_in(supported), Citations(known), Families(known)};
  ProjectSources project(paths);
  GuardReport report{.guards = project.unread()};
  for (const ProjectFile& file : project.files()) {
    throw_if_interrupted();
    report.files.push_back(file.path);
    append(report.guards, FileScanner(file, project, rules).scan());
  }
  return report;
}

void accept_guards(const Strings& places, GuardReport& report) {
  static const Pattern with_line(R"(\A(.*):(\d{1,9})\z)");
  Paths files;
  for (const Guard& guard : report.guards) files.push_back(real_path(guard.file));
  for (const std::string& place : places) {
    const auto parts = is_file(place) ? std::nullopt : with_line.groups(place);
    const fs::path given = parts ? (*parts)[1] : place;
    std::error_code ignored;
    if (!fs::exists(fs::symlink_status(given, ignored)))
      throw Error("--accept takes FILE, FILE:LINE or a folder, and there is no {}", place);
    const fs::path real = real_path(given);
    for (size_t i = 0; i < files.size(); ++i) {
      Guard& guard = report.guards[i];
      // A link may lead out of the folder that the report shows it in.
      const bool is_there =
          is_inside(files[i], real) || is_inside(fs::absolute(guard.file).lexically_normal(), real);
      if (is_there && (!parts || std::stoi((*parts)[2]) == guard.line)) guard.accepted = true;
    }
  }
}

}  // namespace curepro
