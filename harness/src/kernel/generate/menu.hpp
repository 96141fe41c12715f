#pragma once

#include "kernel/kernel.hpp"

namespace curepro::kernel {

using Operations = std::vector<const Operation*>;

/// The variants of one stem that a language and an architecture have.
struct Stem {
  Feature feature = Feature::integers;
  int weight = 0;
  Operations all;
  std::array<Operations, type_count> taking;  ///< by the storage of a value that they work on
};

enum class Dialect { ptx, plain_cpp, cpp_with_asm };

/// The table, arranged for drawing from.
class Menu {
 public:
  Menu(Dialect dialect, int arch);

  const std::vector<Stem>& stems() const { return stems_; }
  const Stem& stem(std::string_view name) const;
  bool offers(const Operation& op) const;
  /// Those that make a value of one storage from a value of another.
  const Operations& conversions(Type from, Type to) const {
    return conversions_[static_cast<size_t>(storage_of(from))][static_cast<size_t>(storage_of(to))];
  }

 private:
  Dialect dialect_;
  int arch_;
  std::vector<Stem> stems_;
  Strings names_;
  std::array<std::array<Operations, type_count>, type_count> conversions_;
};

/// Whether it is one that the operation works on, and no count or selector.
inline bool is_data(const Slot& slot) {
  return slot.use == Use::value || slot.use == Use::variable;
}

}  // namespace curepro::kernel
