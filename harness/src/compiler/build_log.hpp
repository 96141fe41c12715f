#pragma once

#include "compiler/cuda_call.hpp"
#include "compiler/printed_messages.hpp"
#include "model/case.hpp"

namespace curepro {

/// The death of one of nvcc's tools.
struct LoggedCrash {
  size_t message = 0;         ///< its index among the log's
  Tool tool = Tool::unknown;  ///< dash does not say
  std::optional<int> signal;
  LimitKind limit = LimitKind::none;
};

/// What the log of a build tells. It holds the text once, and positions in that.
struct BuildLog {
  std::string text;  ///< as plain_text gives it
  Paths folders;     ///< where the build may have run
  std::vector<Version> toolkits;
  PrintedMessages messages;
  std::vector<LoggedCrash> crashes;
  std::vector<size_t> call_lines;  ///< where the lines start that may call nvcc
  bool is_of_cuda = false;         ///< anything in it is from CUDA

  /// The compiles of one of those lines, from the first of `folders` that has their source.
  std::vector<CudaCall> calls_at(size_t line_start) const;
};

/// Reads one from CMake, Ninja, Make, Bazel, Visual Studio or a CI page. It starts no process, and
/// opens no file.
BuildLog read_build_log(std::string_view printed, Paths folders);

}  // namespace curepro
