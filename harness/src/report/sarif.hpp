#pragma once

#include "util/text.hpp"

namespace curepro {

enum class SarifLevel { note, warning, error };

/// One finding. The first that names a rule also describes it.
struct SarifResult {
  std::string rule;
  std::string rule_text;
  SarifLevel level = SarifLevel::warning;
  std::string message;
  Strings files;  ///< at least one: GitHub refuses the whole log for a result with no place
  int line = 0;   ///< in the first file
  bool accepted = false;
  std::string help;  ///< the rule's advice; its text, if empty
};

/// A SARIF 2.1.0 log of one run, with what GitHub's code scanning requires. `unexamined` says what
/// could not be looked at.
std::string sarif_log(const std::vector<SarifResult>& results, const Strings& unexamined = {});

}  // namespace curepro
