#pragma once

#include "util/json.hpp"

namespace curepro {

/// A row of another case of the same family, which still has its bug where one has gone.
struct Relative {
  std::string name;
  bool measured = false;  ///< if not, its ranges only predict that

  bool operator==(const Relative&) const = default;
};
using Relatives = std::vector<Relative>;

inline void to_json(Json& out, const Relative& relative) {
  out = {{"case", relative.name}, {"basis", relative.measured ? "measured" : "predicted"}};
}

/// "relatives are still there: a, b (expected)", with `where` before the colon; empty for none.
std::string relatives_text(const Relatives& relatives, const std::string& where = "");

}  // namespace curepro
