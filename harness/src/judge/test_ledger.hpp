#pragma once

#include "execute/command_run.hpp"
#include "util/json.hpp"

namespace curepro {

/// What each test did in each run of one command, with any toolkit.
class TestLedger {
 public:
  struct Row {
    bool command_fails = false;
    std::map<std::string, TestState> tests;

    TestState state(const std::string& test) const;
  };
  static Row row_of(const CommandRun& run);

  void add(Row row) { rows_.push_back(std::move(row)); }

  /// Those that have both passed and failed.
  Strings changing() const;
  /// Those that did in every run what this one did, and so need no runs of their own.
  Strings alike(const std::string& test) const;
  /// Those of `changing` that failed whenever the command did, and only then.
  Strings alike_the_command() const;

 private:
  Strings that_did(const std::function<TestState(const Row&)>& state_in) const;

  std::vector<Row> rows_;
};

void to_json(Json& out, const TestLedger::Row& row);
void from_json(const Json& in, TestLedger::Row& row);

}  // namespace curepro
