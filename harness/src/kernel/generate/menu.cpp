#include "kernel/generate/menu.hpp"

#include "util/lists.hpp"

namespace curepro::kernel {

Menu::Menu(Dialect dialect, int arch) : dialect_(dialect), arch_(arch) {
  for (const Operation& op : operations()) {
    if (!offers(op)) continue;
    const size_t place = std::ranges::find(names_, op.stem) - names_.begin();
    if (place == names_.size()) {
      names_.push_back(op.stem);
      stems_.push_back({op.feature, op.weight});
    }
    Stem& stem = stems_[place];
    stem.all.push_back(&op);
    for (const Slot& slot : op.slots) {
      Operations& taking = stem.taking[static_cast<size_t>(storage_of(slot.type))];
      if (is_data(slot) && (taking.empty() || taking.back() != &op)) taking.push_back(&op);
    }
    const bool converts =
        contains(op.stem, "convert") || op.stem.ends_with("-integer") || op.stem == "half.pack";
    if (converts &&
        all_of(op.slots, [&](const Slot& slot) { return slot.type == op.slots[0].type; }))
      conversions_[static_cast<size_t>(storage_of(op.slots[0].type))]
                  [static_cast<size_t>(storage_of(op.result))]
                      .push_back(&op);
  }
}

const Stem& Menu::stem(std::string_view name) const {
  return stems_.at(std::ranges::find(names_, name) - names_.begin());
}

bool Menu::offers(const Operation& op) const {
  // Older GPUs compute with halves before they can convert to them and back.
  const auto is_lacking = [&](const Slot& slot) {
    return (arch_ < 53 && (slot.type == f16 || slot.type == f16x2)) ||
           (arch_ < 90 && (slot.type == bf16 || slot.type == bf16x2));
  };
  if (!op.is_drawn || op.arch > arch_ || is_lacking(op.result) || any_of(op.slots, is_lacking))
    return false;
  if (dialect_ == Dialect::ptx) return !op.ptx.empty();
  // C++ has no other way to write a chain of carries.
  return !op.cpp.empty() ||
         (op.fits_asm() && (dialect_ == Dialect::cpp_with_asm || op.feature == Feature::carries));
}

}  // namespace curepro::kernel
