#pragma once

#include "util/json.hpp"

namespace curepro {

/// What is left of a line in which a kill or a crash tore a record, and others may have followed.
struct Salvage {
  std::vector<Json> whole;  ///< the objects that have a `format`, as no part of a record does
  bool lost_any = false;
  bool ends_torn = false;
};

/// It goes by the brackets alone, so the order of the fields does not matter.
Salvage salvage_records(std::string_view line);

}  // namespace curepro
