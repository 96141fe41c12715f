#pragma once

#include "execute/junit_reader.hpp"
#include "util/os/environment.hpp"
#include "util/os/process_watch.hpp"

namespace curepro {

/// The JUnit files of one run of a user's command: those that it asks its test runners for, those
/// that curepro asks them for, and those that it leaves at the top of $CUREPRO_SCRATCH.
class TestReports {
 public:
  /// `folder` is for the reports that curepro asks for, and `scratch` is $CUREPRO_SCRATCH.
  TestReports(fs::path folder, const fs::path& scratch);

  /// Has CTest, GoogleTest and pytest write one, where the command does not say otherwise.
  void ask_in(Environment& variables);
  /// For each program of the command, before it runs.
  void notice(const Program& program);
  /// Once the command has ended. Throws Error if a report is damaged.
  TestResults read() const;

 private:
  void take_options(const Strings& words, const fs::path& folder);

  fs::path folder_;
  Paths places_;  ///< files, and folders of them
  int64_t since_;
  int pytest_runs_ = 0;
};

}  // namespace curepro
