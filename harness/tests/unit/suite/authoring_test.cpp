#include <random>

#include "judge/fit_range.hpp"
#include "suite/case_change.hpp"
#include "suite/editor.hpp"
#include "suite/lint.hpp"
#include "toolchain/releases.hpp"
#include "unit/support.hpp"
#include "util/os/scratch.hpp"

namespace curepro {
namespace {

std::string remarks_on(const std::string& symptoms) {
  std::string text;
  for (const Remark& remark : lint_case(*case_from("build.sources = ['a.cu']\n" + symptoms))) {
    if (remark.severity == Severity::error)
      text += fmt::format("{}: {}\n", remark.line, remark.text);
  }
  return text;
}

std::string symptom_on(const char* range, const char* more = "") {
  return fmt::format("[[symptom]]\nstep = 'compile'\nsignal = 11\nversions = '{}'\n{}", range,
                     more);
}

}  // namespace

TEST(Lint, FindsEmptyAndOverlappingRanges) {
  EXPECT_EQ(remarks_on(symptom_on(">=12.6 <12.2")),
            "3: no CUDA version is in the range \">=12.6 <12.2\"\n");
  EXPECT_TRUE(mentions_text(remarks_on(symptom_on("12.1 || 12.7")), "\"12.7\""));
  EXPECT_EQ(remarks_on(symptom_on("<=12.2") + symptom_on(">=12.2.1")),
            "7: the ranges of symptom-1 and symptom-2 overlap, as in 12.2.1\n");
  EXPECT_EQ(remarks_on(symptom_on("<12.2.1") + symptom_on(">=12.2.1 <14") + symptom_on("14.1")),
            "");
  EXPECT_EQ(remarks_on(symptom_on("*", "when.arch = 'sm_80'\n") +
                       symptom_on("*", "when.arch = 'sm_90'\n")),
            "");
}

TEST(Editor, ChangesOnlyTheValue) {
  const auto file = [](const char* measured, const char* first, const char* second) {
    return fmt::format(
        "\xEF\xBB\xBF"
        "format = 1 # one{}\r\nbuild.sources = ['a.cu']\r\n"
        "symptom = [{{ name = 'é€', versions = {}, step = 'compile', signal = 11 }}, # why\r\n"
        "  {{ step = 'link'{}, signal = 6 }}]\r\n",
        measured, first, second);
  };
  const CasePtr owner = parse_case("x", file("", "['12.0',\r\n '12.1']", ""), {{"a.cu", {""}}});
  const Variant& subject = owner->reproducer;
  CaseEditor editor(*owner);
  editor.set_measured(subject, {parse_version("12.1.105")});
  editor.set_range(subject, subject.symptoms[0], "12.10");
  editor.set_range(subject, subject.symptoms[1], ">=13.0");
  EXPECT_EQ(editor.text(),
            file("\r\nmeasured = [\"12.1.105\"]", "\"12.10\"", ", versions = \">=13.0\""));
}

TEST(Editor, KeepsTheCommentsInsideAList) {
  const auto edited = [](const Strings& builds) {
    const CasePtr owner = case_from(
        "build.sources = ['a.cu']\nmeasured = [\n  '12.1.105', # mine\n  # CI\n  '12.4.131' # "
        "last\n]");
    std::vector<Version> versions;
    for (const std::string& build : builds) versions.push_back(parse_version(build));
    CaseEditor editor(*owner);
    editor.set_measured(owner->reproducer, versions);
    EXPECT_EQ(parse_case("x", editor.text(), owner->files)->reproducer.measured, versions);
    return editor.text().substr(editor.text().find("measured"));
  };
  EXPECT_EQ(edited({"12.1.105", "12.2.140", "12.4.131", "13.0.88"}),
            "measured = [\n  '12.1.105', # mine\n  # CI\n  \"12.2.140\", '12.4.131', \"13.0.88\" # "
            "last\n]");
  EXPECT_EQ(edited({"12.1.105"}), "measured = [\n  '12.1.105', # mine\n  # CI\n   # last\n]");
  EXPECT_EQ(edited({"13.0.88"}), "measured = [\"13.0.88\",\n   # mine\n  # CI\n   # last\n]");
}

TEST(Editor, FindsACommaBehindAComment) {
  const CasePtr owner =
      case_from("build.sources = ['a.cu']\nmeasured = ['12.1.105' # a, b\n, '12.2.140']");
  CaseEditor editor(*owner);
  editor.set_measured(owner->reproducer, {parse_version("12.2.140")});
  EXPECT_TRUE(editor.text().ends_with("[ # a, b\n '12.2.140']")) << editor.text();
}

TEST(Editor, PutsANewListAfterTheTitleAndNewTablesLast) {
  const CasePtr owner = case_from("title = 'T' # why\nbuild.sources = ['a.cu']");
  CaseEditor editor(*owner);
  editor.set_measured(owner->reproducer, {parse_version("12.1.105")});
  editor.add_tables("[run]\n");
  EXPECT_EQ(editor.text(),
            "format = 1\ntitle = 'T' # why\nmeasured = [\"12.1.105\"]\nbuild.sources = "
            "['a.cu']\n[run]\n");
}

TEST(Editor, WritesThroughNoLink) {
  const Scratch top;
  const std::string toml = "format = 1\nbuild.sources = ['a.cu']\n";
  write_files(top.path(), {{"theirs.toml", {toml}}, {"hard/a.cu", {}}, {"soft/a.cu", {}}});
  fs::create_hard_link(top.path() / "theirs.toml", top.path() / "hard/case.toml");
  make_link("../theirs.toml", top.path() / "soft/case.toml");
  const auto save = [&](const char* name) {
    const CasePtr owner = read_case(top.path() / name);
    CaseEditor editor(*owner);
    editor.set_measured(owner->reproducer, {parse_version("12.1.105")});
    editor.save();
  };
  save("hard");
  EXPECT_TRUE(mentions_text(read_file(top.path() / "hard/case.toml"), "12.1.105"));
  EXPECT_TRUE(mentions_text(error_of([&] { save("soft"); }), "is a link"));
  EXPECT_EQ(read_file(top.path() / "theirs.toml"), toml);
}

TEST(CaseChange, ReachesNothingOutsideTheFolder) {
  const Scratch top;
  const fs::path project = top.path() / "project";
  const fs::path folder = top.path() / "case";
  write_files(project, {{"a", {"old"}}, {"b", {"old"}}, {"c", {"old"}}});
  write_files(folder, {{"own", {"old"}}});
  make_link(project / "a", folder / "soft");
  fs::create_hard_link(project / "b", folder / "hard");
  make_link(project / "c", folder / "gone");
  make_link("own", folder / "alias");
  make_link(project, folder / "src");
  make_link(project, folder / ".replacement");
  finish_case_change(folder);
  Files before;
  for (const char* name : {"soft", "hard", "gone", "own", "alias", "src/a"}) before[name] = {"old"};

  Files after{{"soft", {"new"}}, {"hard", {"new"}}, {"alias", {"old"}}};
  EXPECT_TRUE(mentions_text(error_of([&] { change_case_files(folder, before, after); }),
                            "src is a link to a folder"));
  EXPECT_EQ(read_file(folder / "soft"), "old");
  after["src/a"] = {"old"};
  change_case_files(folder, before, after);
  for (const auto& [name, file] : after) EXPECT_EQ(read_file(folder / name), file.content);
  EXPECT_FALSE(is_file(folder / "gone") || is_file(folder / "own"));
  for (const char* name : {"a", "b", "c"}) EXPECT_EQ(read_file(project / name), "old");
}

TEST(Lint, FindsPathsOutsideTheCase) {
  const CasePtr owner = parse_case("x",
                                   "format = 1\nbuild = { sources = ['a.cu'], flags = "
                                   "'-I/usr/include/x -Iown', link_flags = '-L/my/lib' }",
                                   {{"a.cu", {"#include \"/my/k.h\"\n"}}});
  EXPECT_EQ(outside_references(*owner),
            (Strings{"a flag names /my/lib, so the case works only where that is",
                     "a.cu names /my/k.h, so the case works only where that is"}));
}

TEST(Fit, UsesSeriesWhereItCan) {
  const auto fitted = [](const std::string& shown) {
    const std::array builds{"12.0.76", "12.1.105", "12.9.41", "12.9.86", "13.0.88"};
    std::vector<Sight> sights;
    for (size_t i = 0; i < builds.size(); ++i) sights.push_back({cuda(builds[i]), shown[i] == 'B'});
    return fit_range(sights);
  };
  EXPECT_EQ(fitted(".B..."), "12.1");
  EXPECT_EQ(fitted("BBBBB"), "*");
  EXPECT_EQ(fitted("B..BB"), "<=12.0 || >=12.9.86");
  EXPECT_EQ(fitted(".BB.."), ">=12.1 <=12.9.41");
  EXPECT_EQ(fitted("....."), "");
}

TEST(Fit, TheRangeHoldsExactlyWhatWasSeen) {
  std::mt19937 random(5);
  for (int round = 0; round < 200; ++round) {
    std::vector<Sight> sights;
    for (const Release* release : distinct_releases({})) {
      if (sights.empty() || random() % 2 == 0)
        sights.push_back({place_build(release->nvcc), random() % 2 == 0});
    }
    sights[random() % sights.size()].shown = true;
    const Range range(fit_range(sights));
    for (const Sight& sight : sights)
      ASSERT_EQ(range.contains(sight.version), sight.shown ? Truth::yes : Truth::no) << range.str();
  }
}

}  // namespace curepro
