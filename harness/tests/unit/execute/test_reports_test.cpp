#include "execute/test_reports.hpp"

#include "unit/support.hpp"
#include "util/os/scratch.hpp"

namespace curepro {
namespace {

std::string states_in(const TestResults& tests) {
  Strings states;
  for (const auto& [name, test] : tests) states.push_back(name + " " + name_of(test.state));
  return join(states, ", ");
}

std::string report_with(const std::string& test, bool fails = false) {
  return fmt::format(R"(<testsuite><testcase name="{}">{}</testcase></testsuite>)", test,
                     fails ? "<failure/>" : "");
}

TEST(JunitReader, ReadsWhatEachRunnerWrites) {
  EXPECT_EQ(states_in(*read_junit(R"(<?xml version="1.0" encoding="UTF-8"?><testsuite name="empty">
    <testcase name="a" classname="a" status="run"><system-out>&lt;failure/&gt;</system-out></testcase>
    <testcase name="b" classname="b" status="fail"><failure message="Failed"/></testcase>
    <testcase name="c" classname="c" status="disabled"><system-out>Disabled</system-out></testcase>
    </testsuite>)")),
            "a passes, b fails, c is not run");
  EXPECT_EQ(states_in(*read_junit(R"(<testsuites><testsuite name="S">
    <testcase name="DISABLED_a" status="notrun" result="suppressed" classname="S"/>
    <testcase name="b/0" status="run" classname="S"><failure><![CDATA[<skipped/>]]></failure></testcase>
    <testcase name="c" status="run" result="skipped" classname="S"/></testsuite></testsuites>)")),
            "S.DISABLED_a is not run, S.b/0 fails, S.c is not run");
  EXPECT_EQ(states_in(*read_junit(R"(<testsuites><testsuite name="pytest">
    <testcase classname="" name="broken"><error message="collection failure"/></testcase>
    <testcase classname="t" name="a[1&lt;2]"><error message="on teardown"/></testcase>
    <testcase classname="t" name="a[1&lt;2]"/>
    <testcase classname="t" name="b"><skipped type="pytest.xfail"/></testcase>
    </testsuite></testsuites>)")),
            "broken fails, t.a[1<2] fails, t.b is not run");
}

TEST(JunitReader, TakesNoListingForAResult) {
  EXPECT_EQ(read_junit(R"(<testsuites><testcase name="a" file="a.cc" line="3"/></testsuites>)"),
            std::nullopt);
}

TEST(JunitReader, KeepsTestsOfOneNameApartInAnyOrder) {
  const std::string passes = R"(<testcase name="a"/>)";
  const std::string fails = R"(<testcase name="a"><failure/></testcase>)";
  for (const std::string& tests : {passes + fails, fails + passes})
    EXPECT_EQ(states_in(*read_junit("<testsuite>" + tests + "</testsuite>")),
              "a fails, a-2 passes");
}

TEST(TestReports, TellsAnEmptyReportFromNone) {
  const Scratch tree;
  const TestReports reports(tree.path() / "asked", tree.path());
  EXPECT_EQ(states_in(reports.read()), "");
  write_file(tree.path() / "asked/ctest.xml", R"(<testsuite tests="0"/>)");
  EXPECT_EQ(states_in(reports.read()), "(none) is not run");
}

TEST(JunitReader, TellsAnotherKindOfFileFromADamagedOne) {
  EXPECT_FALSE(read_junit("<project><testcase name='a'/>"));
  EXPECT_EQ(read_junit("\xEF\xBB\xBF" + report_with("a") + "\r\n")->size(), 1U);
  EXPECT_TRUE(mentions_text(error_of([] { read_junit("<testsuite>\n<testcase"); }), "line 2"));
  EXPECT_TRUE(mentions_text(error_of([] { read_junit(""); }), "line 1"));
}

TEST(TestReports, FindsEachReportOfThisRunAndNoOlderOne) {
  const Scratch tree;
  const fs::path top = real_path(tree.path());
  write_file(top / "old.xml", report_with("old"));
  fs::last_write_time(top / "old.xml", fs::file_time_type::clock::now() - std::chrono::hours(1));
  TestReports reports(top / "asked", top / "scratch");
  reports.notice({"python", {"pytest", "--junitxml", "old.xml"}, top});
  reports.notice({"ctest", {"ctest", "--test-dir", "b", "--output-junit", "c.xml"}, top});
  reports.notice({"unit", {"unit", "--gtest_output=xml:g/"}, top});
  write_file(top / "b/c.xml", report_with("ctest"));
  write_file(top / "g/one.xml", report_with("twin", true));
  write_file(top / "g/two.xml", report_with("twin"));
  write_file(top / "scratch/catch.xml", report_with("other"));
  for (const char* name : {"first", "second"}) {
    reports.notice({"python", {"pytest"}, top});
    write_file(top / "asked/pytest.xml", report_with(name));
  }
  EXPECT_EQ(states_in(reports.read()),
            "ctest passes, first passes, other passes, second passes, twin fails, twin-2 passes");

  write_file(top / "b/c.xml", "<testsuite>");
  EXPECT_TRUE(mentions_text(error_of([&] { reports.read(); }), "c.xml cannot be read"));
}

}  // namespace
}  // namespace curepro
