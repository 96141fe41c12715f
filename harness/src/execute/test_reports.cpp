#include "execute/test_reports.hpp"

#include "execute/use_recorder.hpp"
#include "util/lists.hpp"
#include "util/shell.hpp"
#include "util/snapshot.hpp"

namespace curepro {
namespace {

/// The value of the last such option, after a `=` or as the next word; empty if there is none.
std::string runner_option(const Strings& words, const std::string& name) {
  std::string value;
  for (size_t i = 0; i < words.size(); ++i) {
    if (words[i].starts_with(name + "=")) value = words[i].substr(name.size() + 1);
    if (words[i] == name && i + 1 < words.size()) value = words[i + 1];
  }
  return value;
}

Paths reports_at(const fs::path& place) {
  if (!is_folder(place)) return {place};
  Paths files = list_folder(place);
  std::erase_if(files, [](const fs::path& file) { return file.extension() != ".xml"; });
  return files;
}

}  // namespace

TestReports::TestReports(fs::path folder, const fs::path& scratch)
    : folder_(std::move(folder)), places_{folder_, scratch}, since_(file_clock_now()) {
  make_folders(folder_);
}

void TestReports::ask_in(Environment& variables) {
  // CTest has no variable for it. Its report has the tests below it, so they need none of their
  // own.
  const std::string pytest_options = variables["PYTEST_ADDOPTS"];
  const bool asks_googletest = variables["GTEST_OUTPUT"].empty();
  if (const auto ctest = find_program("ctest", variables["PATH"])) {
    write_file(
        folder_ / "bin/ctest",
        fmt::format("#!/bin/sh\n{}PYTEST_ADDOPTS={} exec {} --output-junit {}$$.xml \"$@\"\n",
                    asks_googletest ? "unset GTEST_OUTPUT\n" : "", shell_quote(pytest_options),
                    shell_quote(ctest->native()), shell_quote((folder_ / "ctest-").native())),
        FileMode::executable);
    variables["PATH"] = (folder_ / "bin").string() + ":" + variables["PATH"];
  }
  if (asks_googletest) variables["GTEST_OUTPUT"] = fmt::format("xml:{}/", folder_.native());
  variables["PYTEST_ADDOPTS"] =
      trim(shell_quote("--junitxml=" + (folder_ / "pytest.xml").string()) + " " + pytest_options);
  Strings words = split(pytest_options, " ");
  words.push_back("--gtest_output=" + variables["GTEST_OUTPUT"]);
  take_options(words, fs::current_path());
}

void TestReports::notice(const Program& program) {
  take_options(program.argv, program.folder);
  // A second run of pytest would write over the report of the first.
  std::error_code none_yet;
  fs::rename(folder_ / "pytest.xml", folder_ / fmt::format("pytest-{:04}.xml", pytest_runs_),
             none_yet);
  if (!none_yet) ++pytest_runs_;
}

void TestReports::take_options(const Strings& words, const fs::path& folder) {
  if (const std::string file = runner_option(words, "--output-junit"); !file.empty())
    add_once(places_, real_path(folder / runner_option(words, "--test-dir") / file));
  for (const char* name : {"--junitxml", "--junit-xml"}) {
    if (const std::string file = runner_option(words, name); !file.empty())
      add_once(places_, real_path(folder / file));
  }
  const std::string output = runner_option(words, "--gtest_output");
  if (output == "xml") add_once(places_, real_path(folder / "test_detail.xml"));
  if (output.starts_with("xml:")) add_once(places_, real_path(folder / output.substr(4)));
}

TestResults TestReports::read() const {
  Paths files;
  std::set<fs::path> listed;
  for (const fs::path& place : places_) {
    for (const fs::path& file : reports_at(place)) {
      if (is_file(file) && !is_older(file, since_) && listed.insert(real_path(file)).second)
        files.push_back(file);
    }
  }
  TestResults all;
  bool has_report = false;
  const auto is_taken = [&](const std::string& name) { return all.contains(name); };
  for (const fs::path& file : files) {
    try {
      const std::optional<TestResults> tests = read_junit(read_file(file));
      has_report = has_report || tests;
      // Two programs may each have a test of one name, and one's failure must not hide the other's.
      for (auto& [name, test] : tests.value_or(TestResults{}))
        all[unused_name(name, is_taken)] = std::move(test);
    } catch (const Error& error) {
      throw Error("the test report {} cannot be read: {}", file.filename().string(), error.what());
    }
  }
  // A runner that finds no test has run none, as if it had skipped them all.
  if (has_report && all.empty()) all["(none)"] = {TestState::not_run};
  return all;
}

}  // namespace curepro
