#include "kernel/generate/generator.hpp"

#include "kernel/generate/compose.hpp"

namespace curepro::kernel {
namespace {

/// So many kernels in a row have one language and one subset of the features.
constexpr uint64_t swarm_size = 10;

/// How many subsets in a hundred have the feature.
int chance_of(Feature feature) {
  if (feature == Feature::integers) return 92;
  if (feature == Feature::conversions) return 65;
  if (feature == Feature::structs) return 4;
  if (has(std::array{Feature::floats, Feature::simd, Feature::warp}, feature)) return 22;
  return has(std::array{Feature::halves, Feature::shared, Feature::local}, feature) ? 12 : 42;
}

bool is_language(Feature feature) { return feature == Feature::cpp || feature == Feature::ptx; }

bool is_half(Type type) { return type != pred && !is_plain(type); }

}  // namespace

Generator::Generator(uint64_t seed, const Features& features, int arch, Mode mode)
    : seed_(seed),
      menus_{Menu(Dialect::ptx, arch), Menu(Dialect::plain_cpp, arch),
             Menu(Dialect::cpp_with_asm, arch)} {
  const bool names_language = any_of(features, is_language);
  const bool names_content = !all_of(features, is_language);
  for (size_t i = 0; i < Names<Feature>::all.size(); ++i) {
    const auto feature = static_cast<Feature>(i);
    if (has(features, feature) || !(is_language(feature) ? names_language : names_content))
      (is_language(feature) ? languages_ : contents_).push_back(feature);
  }
  if (!has(languages_, Feature::cpp)) std::erase(contents_, Feature::structs);
  if (contents_.empty()) throw Error("only C++ kernels have structs");
  if (contents_ == Features{Feature::structs}) languages_ = {Feature::cpp};
  if (mode == Mode::random) return;
  for (const Feature language : languages_) {
    const Dialect dialect = language == Feature::ptx ? Dialect::ptx : Dialect::cpp_with_asm;
    for (const Operation& op : operations()) {
      if (menu(dialect).offers(op) && has(contents_, op.feature))
        singles_.emplace_back(&op, dialect);
    }
  }
  if (singles_.empty()) throw Error("these features have no operation of their own");
}

std::optional<uint64_t> Generator::length() const {
  return singles_.empty() ? std::nullopt : std::optional(singles_.size());
}

Recipe Generator::recipe_of(uint64_t number) const {
  if (!singles_.empty()) return {singles_.at(number % singles_.size()).second, {Feature::halves}};
  const uint64_t swarm = number / swarm_size;
  Random random(~seed_, swarm);
  // A C++ kernel costs three times as much, so this gives each language a like share of the time.
  const bool is_cpp = languages_.size() == 1 ? languages_[0] == Feature::cpp : swarm % 4 == 1;
  Recipe recipe;
  const bool only_structs = contents_ == Features{Feature::structs};
  while (recipe.features.empty()) {
    for (const Feature feature : contents_) {
      if (only_structs ||
          (random.percent(chance_of(feature)) && (is_cpp || feature != Feature::structs)))
        recipe.features.push_back(feature);
    }
  }
  if (is_cpp)
    recipe.dialect = recipe.uses(Feature::inline_ptx) ? Dialect::cpp_with_asm : Dialect::plain_cpp;
  return recipe;
}

Sort Generator::sort_of(uint64_t number) const {
  const Recipe recipe = recipe_of(number);
  if (recipe.dialect == Dialect::ptx) return Sort::ptx;
  if (recipe.uses(Feature::structs)) return Sort::records;
  return recipe.uses(Feature::halves) ? Sort::cpp_with_halves : Sort::cpp;
}

Kernel Generator::make(uint64_t number) const {
  const Recipe recipe = recipe_of(number);
  Random random(seed_, number);
  if (!singles_.empty())
    return kernel_for(*singles_[number % singles_.size()].first, menu(recipe.dialect), recipe,
                      random);
  if (recipe.uses(Feature::structs)) return kernel_of(random_records(random));
  return random_kernel(menu(recipe.dialect), recipe, random);
}

Features features_of(const Kernel& kernel) {
  std::bitset<Names<Feature>::all.size()> present;
  const auto note = [&](Feature feature, bool holds = true) {
    if (holds) present.set(static_cast<size_t>(feature));
  };
  const bool is_cpp = kernel.language == Language::cpp;
  note(is_cpp ? Feature::cpp : Feature::ptx);
  note(Feature::structs, !kernel.records.empty());
  note(Feature::inline_ptx, is_cpp && kernel.has_asm());
  note(Feature::halves, kernel.has_type(is_half));
  note(Feature::parameters, any_of(kernel.inputs, std::mem_fn(&Input::is_uniform)));
  note(Feature::repetition, kernel.repeats);
  for (const Array& array : kernel.arrays) note(array.is_shared ? Feature::shared : Feature::local);
  for (const Statement& statement : kernel.statements) {
    note(Feature::branches, statement.action == Action::open_if);
    if (statement.op != nullptr) note(statement.op->feature);
  }
  Features features;
  for (size_t i = 0; i < present.size(); ++i) {
    if (present[i]) features.push_back(static_cast<Feature>(i));
  }
  return features;
}

}  // namespace curepro::kernel
