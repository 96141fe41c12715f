#pragma once

#include "util/names.hpp"

namespace curepro {

/// What going from one toolkit to another does to a failure, worst first.
enum class Shift { comes, unknown, stays, goes, absent };

template <>
struct Names<Shift> {
  static constexpr std::array all{"comes", "unknown", "stays", "goes", "absent"};
};

/// 0 for the worst.
inline int urgency_rank(Shift shift) { return static_cast<int>(shift); }

}  // namespace curepro
