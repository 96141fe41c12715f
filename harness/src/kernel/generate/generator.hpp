#pragma once

#include "kernel/generate/writer.hpp"

namespace curepro::kernel {

/// Kernels of one sort can share a file at no cost to each other.
enum class Sort { ptx, cpp, cpp_with_halves, records };
constexpr size_t sort_count = 4;

/// An endless list of sound kernels. Each depends only on the seed, the features, the architecture
/// and its own number.
class Generator {
 public:
  enum class Mode { random, each_operation };

  /// With no language among the `features` it takes both, and with nothing else, all the rest.
  /// Throws Error if they allow no kernel.
  Generator(uint64_t seed, const Features& features, int arch, Mode mode = Mode::random);

  /// Of the list, if it is one of each operation in each language.
  std::optional<uint64_t> length() const;
  Sort sort_of(uint64_t number) const;
  Kernel make(uint64_t number) const;

 private:
  Recipe recipe_of(uint64_t number) const;
  const Menu& menu(Dialect dialect) const { return menus_.at(static_cast<size_t>(dialect)); }

  uint64_t seed_;
  Features languages_;
  Features contents_;
  std::array<Menu, 3> menus_;
  std::vector<std::pair<const Operation*, Dialect>> singles_;
};

/// Those that it really has, and its language.
Features features_of(const Kernel& kernel);

}  // namespace curepro::kernel
