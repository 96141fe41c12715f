#pragma once

#include <map>
#include <optional>

#include "source/cmake_lines.hpp"

namespace curepro {

/// A version of CUDA as a CMake variable holds it.
struct CMakeVersion {
  /// Whose it is. A compiler's version is CUDA's only where that compiler is nvcc.
  enum class Owner { toolkit, cuda_compiler, kokkos_compiler };

  Strings numbers;  ///< those between its dots, as digits or Facts; none if they are not known
  Owner owner = Owner::toolkit;

  bool operator==(const CMakeVersion&) const = default;
};

/// Which variables hold a version of CUDA: CMake's own, and those that a project makes of them.
class CMakeVariables {
 public:
  /// For a whole project, or for one of its files. `project` is not copied, and has to last.
  explicit CMakeVariables(const CMakeVariables* project = nullptr) : project_(project) {}

  /// Notes what a file's commands set. A variable that they set in two ways is not known exactly.
  void collect(const SourceLines& commands);

  /// Nothing, if it holds no version of CUDA.
  std::optional<CMakeVersion> named(const std::string& name) const;
  /// The same for text such as "${CUDAToolkit_VERSION_MAJOR}.${CUDAToolkit_VERSION_MINOR}".
  std::optional<CMakeVersion> in_text(const std::string& text) const;

 private:
  void note(const std::string& name, const std::optional<CMakeVersion>& version);

  const CMakeVariables* project_;
  std::map<std::string, std::optional<CMakeVersion>> set_;
};

}  // namespace curepro
