#include "report/sarif.hpp"

#include <fmt/format.h>

#include <set>

#include "util/json.hpp"
#include "util/lists.hpp"

namespace curepro {
namespace {

/// Relative where it can be, as code-scanning services want it.
std::string uri_of(const fs::path& file) {
  const fs::path here = fs::current_path();
  fs::path path = (here / file).lexically_normal();
  if (is_inside(path, here)) path = path.lexically_relative(here);
  std::string uri = path.is_absolute() ? "file://" : "";
  for (const unsigned char letter : path.native())
    uri += std::isalnum(letter) != 0 || has(std::string_view("/._-"), letter)
               ? std::string(1, static_cast<char>(letter))
               : fmt::format("%{:02X}", letter);
  return uri;
}

/// Braces would be placeholders, and brackets a link.
Json sarif_message(const std::string& text) {
  std::string plain = replace_all(replace_all(printable(text), "{", "{{"), "}", "}}");
  return {{"text", replace_all(std::move(plain), "](", "]\\(")}};
}

Json sarif_rule(const SarifResult& result) {
  const Json description = sarif_message(shorten(result.rule_text, 1000));
  return {{"id", result.rule},
          {"shortDescription", description},
          {"fullDescription", description},
          {"help", result.help.empty() ? description : sarif_message(result.help)}};
}

Json sarif_result(const SarifResult& result) {
  static const std::map<SarifLevel, const char*> levels{
      {SarifLevel::note, "note"}, {SarifLevel::warning, "warning"}, {SarifLevel::error, "error"}};
  Json places = Json::array();
  constexpr size_t most_places = 1000;  // GitHub's limit
  for (size_t i = 0; i < std::min(result.files.size(), most_places); ++i) {
    const Json place{{"artifactLocation", {{"uri", uri_of(result.files[i])}}},
                     {"region", {{"startLine", i == 0 ? std::max(result.line, 1) : 1}}}};
    places.push_back({{"physicalLocation", place}});
  }
  Json stored{{"ruleId", result.rule},
              {"level", levels.at(result.level)},
              {"message", sarif_message(result.message)},
              {"locations", places}};
  if (result.accepted)
    stored["suppressions"].push_back({{"kind", "external"}, {"justification", "--accept"}});
  return stored;
}

}  // namespace

std::string sarif_log(const std::vector<SarifResult>& results, const Strings& unexamined) {
  Json rules = Json::array();
  Json stored = Json::array();
  std::set<std::string> named;
  for (const SarifResult& result : results) {
    if (named.insert(result.rule).second) rules.push_back(sarif_rule(result));
    stored.push_back(sarif_result(result));
  }
  Json notices = Json::array();
  for (const std::string& text : unexamined)
    notices.push_back({{"level", "warning"}, {"message", sarif_message(text)}});
  const Json invocation{{"executionSuccessful", true}, {"toolExecutionNotifications", notices}};
  const Json run{
      {"tool", {{"driver", {{"name", "curepro"}, {"version", CUREPRO_VERSION}, {"rules", rules}}}}},
      {"invocations", Json::array({invocation})},
      {"results", stored}};
  const Json log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                 {"version", "2.1.0"},
                 {"runs", Json::array({run})}};
  return to_text(log, 2) + '\n';
}

}  // namespace curepro
