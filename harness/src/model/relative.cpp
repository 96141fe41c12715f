#include "model/relative.hpp"

#include <fmt/format.h>

#include "util/text.hpp"

namespace curepro {

std::string relatives_text(const Relatives& relatives, const std::string& where) {
  if (relatives.empty()) return "";
  Strings names;
  for (const Relative& relative : relatives)
    names.push_back(relative.name + (relative.measured ? "" : " (expected)"));
  return fmt::format("{} still there{}{}: {}",
                     relatives.size() == 1 ? "a relative is" : "relatives are",
                     where.empty() ? "" : " ", where, join(names, ", "));
}

}  // namespace curepro
