#pragma once

#include <string_view>

namespace curepro::embedded {

// The files of toolchains/, compiled in so that the program needs nothing beside it.
extern const std::string_view releases_json;
extern const std::string_view libraries_json;
extern const std::string_view limits_json;
extern const std::string_view kokkos_json;
/// Changes with the code and data that cached entries depend on.
extern const std::string_view build_id;

}  // namespace curepro::embedded
