#pragma once

#include "workflow/author/nvrtc_call.hpp"
#include "workflow/author/try.hpp"

namespace curepro {

/// A case that is being written by `new`.
struct Draft {
  struct DraftSymptom {
    Signature signature;
    std::string versions;
    std::optional<double> rate;
  };
  struct DraftSkip {
    std::string versions;
    std::string reason;
  };
  struct Workaround {
    std::string name;
    NvccCommand command;  ///< with what it drops left out
    Strings extra_flags;
    std::string advice;
  };

  NvccCommand command;
  bool gpu = false;
  std::optional<double> timeout;
  std::optional<NvrtcNeeds> nvrtc;  ///< if NVRTC compiles the command's sources
  Strings libraries;
  std::string host;  ///< as `needs.host` has it; empty if any will do
  Kind kind = Kind::compiler_bug;
  std::vector<DraftSkip> skips;
  Strings measured;
  Strings measured_arch;
  std::vector<DraftSymptom> symptoms;
  std::string right_output;  ///< a pattern; empty if any will do
  std::string rejection;     ///< a pattern; empty unless the code has to be rejected
  std::optional<Workaround> workaround;
  bool awaits_gpu = false;  ///< its program builds, and has yet to run

  std::string toml() const;
  std::string readme() const;
};

/// A case with no symptoms, in which NVRTC compiles the sources where they are.
Subject nvrtc_case_in_place(const NvrtcCall& call, std::optional<double> timeout);

/// One for each failure of the samples, which are in the order of their versions. A sample that is
/// not judged, but builds, still bounds the range of a failure to build.
std::vector<Draft::DraftSymptom> symptoms_shown_by(const std::vector<Sample>& samples);
/// As [[symptom]] tables.
std::string symptoms_toml(const std::vector<Draft::DraftSymptom>& symptoms);

}  // namespace curepro
