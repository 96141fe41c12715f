#include "util/coverage.hpp"

#include <fmt/format.h>

namespace curepro {

void Coverage::left_out(std::string input, std::string reason) {
  gaps_.push_back({std::move(input), std::move(reason)});
}

std::string Coverage::count(std::string_view verb) const {
  std::string text = fmt::format("{} of {} {}", judged(), plural(total(), noun_), verb);
  if (!gaps_.empty()) text += fmt::format(", {} left out", gaps_.size());
  if (accepted_ > 0) text += fmt::format(", {} accepted", accepted_);
  return text;
}

ExitStatus Coverage::status(ExitStatus with_gaps) const {
  if (failing_ > 0) return ExitStatus::failing();
  if (!gaps_.empty()) return with_gaps;
  return passing_ > 0 ? ExitStatus(0) : ExitStatus::could_not_tell();
}

}  // namespace curepro
