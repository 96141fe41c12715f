#pragma once

#include "workflow/audit/audit_inputs.hpp"

namespace curepro {

/// Notices inputs that were not all built alike.
class BuildMix {
 public:
  void add(const AuditInput& input);
  Strings warnings() const;

 private:
  std::set<Version> toolkits_;  ///< only those that are certain
  std::set<std::set<std::string>> arch_lists_;
};

}  // namespace curepro
