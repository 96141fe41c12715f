#include "judge/test_ledger.hpp"

#include "judge/command.hpp"
#include "model/json.hpp"
#include "util/lists.hpp"

namespace curepro {

TestState TestLedger::Row::state(const std::string& test) const {
  const auto found = tests.find(test);
  return found == tests.end() ? TestState::not_run : found->second;
}

TestLedger::Row TestLedger::row_of(const CommandRun& run) {
  Row row{!run.result.ok()};
  for (const auto& [name, test] : run.tests) row.tests[name] = state_of(run.tests, name);
  return row;
}

Strings TestLedger::changing() const {
  std::set<std::string> failed;
  for (const Row& row : rows_) {
    for (const auto& [name, state] : row.tests) {
      if (state == TestState::fails) failed.insert(name);
    }
  }
  Strings names;
  for (const std::string& name : failed) {
    if (any_of(rows_, [&](const Row& row) { return row.state(name) == TestState::passes; }))
      names.push_back(name);
  }
  return names;
}

Strings TestLedger::alike(const std::string& test) const {
  return that_did([&](const Row& row) { return row.state(test); });
}

Strings TestLedger::alike_the_command() const {
  return that_did(
      [](const Row& row) { return row.command_fails ? TestState::fails : TestState::passes; });
}

Strings TestLedger::that_did(const std::function<TestState(const Row&)>& state_in) const {
  Strings names = changing();
  std::erase_if(names, [&](const std::string& name) {
    return any_of(rows_, [&](const Row& row) { return row.state(name) != state_in(row); });
  });
  return names;
}

void to_json(Json& out, const TestLedger::Row& row) {
  out = Json::array({row.command_fails, row.tests});
}

void from_json(const Json& in, TestLedger::Row& row) {
  in.at(0).get_to(row.command_fails);
  in.at(1).get_to(row.tests);
}

}  // namespace curepro
