#pragma once

#include "model/cell.hpp"

namespace curepro {

/// `unknown`: it asks about something that the setup does not tell.
Truth holds(const Condition& condition, const Setup& setup);

/// Whether code for `needed` compiles for `arch`, by nvcc's rules: sm_90 stands for that or any
/// later one, sm_100f for its family, and sm_90a for itself.
bool has_features_of(const std::string& arch, const std::string& needed);

/// The one of `lone_parts` on which alone it depends whether the case shows its bug; empty if there
/// is none, or if that is not known.
std::string deciding_part(const Case& owner);

/// Why the case says that this variant cannot be tried in the setup: a [[skip]], `needs_arch`, its
/// versions, or that the part under test does not decide it.
std::optional<Obstacle> case_obstacle(const Subject& subject, const Setup& setup);

/// Those of a row's controls and workarounds that exist in this version.
std::vector<const Variant*> controls_for(const Subject& subject, const CudaVersion& version);

/// Why a trial cannot be built: a [[skip]], a variant's versions, an architecture that is gone.
std::optional<Obstacle> build_obstacle(const Trial& trial, const Overlay& overlay);
/// Why this driver and GPU cannot run it. Such limits are no bugs, and are known beforehand.
std::optional<Obstacle> driver_obstacle(const Trial& trial, const Overlay& overlay,
                                        const Driver& driver, const Gpu& gpu);

}  // namespace curepro
