#include "kernel/ptx_opcodes.hpp"

#include <map>
#include <optional>

#include "util/lists.hpp"

namespace curepro::kernel {
namespace {

std::optional<Type> type_spelled(std::string name) {
  static const auto by_name = [] {
    std::map<std::string, Type> types;
    for (size_t i = 0; i < type_count; ++i)
      types[ptx_name(static_cast<Type>(i))] = static_cast<Type>(i);
    return types;
  }();
  if (name.size() > 1 && name[0] == 'b' && std::isdigit(name[1]) != 0) name[0] = 'u';
  const auto found = by_name.find(name);
  return found == by_name.end() ? std::nullopt : std::optional(found->second);
}

bool ignores_sign(const Opcode& opcode) {
  const auto says = [&](const char* modifier) { return has(opcode.modifiers, modifier); };
  if (opcode.stem == "setp" || opcode.stem == "set") return says("eq") || says("ne");
  if (opcode.stem == "mul" || opcode.stem == "mad") return says("lo");
  return has(std::array{"add", "sub", "selp", "mov"}, opcode.stem) && !says("sat");
}

/// The same for all the spellings of one instruction.
std::string spelling_key(Opcode opcode) {
  if (opcode.stem == "setp" || opcode.stem == "set") {
    for (const auto& [of_unsigned, usual] :
         {std::pair{"lo", "lt"}, {"ls", "le"}, {"hi", "gt"}, {"hs", "ge"}}) {
      if (opcode.take(of_unsigned)) opcode.modifiers.emplace_back(usual);
    }
  }
  const bool is_signless = ignores_sign(opcode);
  const bool is_of_floats = !opcode.types.empty() && opcode.types[0] >= f32;
  if (is_of_floats && opcode.stem == "mad") opcode.stem = "fma";
  if (is_of_floats && has(std::array{"add", "sub", "mul"}, opcode.stem)) opcode.take("rn");
  std::ranges::sort(opcode.modifiers);
  std::string key = opcode.stem + " " + join(opcode.modifiers, ".");
  for (size_t i = 0; i < opcode.types.size(); ++i) {
    const bool is_only_moved = i == 0 && (opcode.stem == "set" || opcode.stem == "slct");
    const Type type = opcode.types[i];
    key += " " + ptx_name(is_signless || is_only_moved ? storage_of(type) : type);
  }
  return key;
}

/// The opcode, if the row is that instruction on its operands in order, with all that it defines.
std::string own_opcode(const Operation& op) {
  const std::string opcode = op.ptx.substr(0, op.ptx.find(' '));
  std::string spelling = opcode + " $r";
  for (size_t i = 0; i < op.slots.size(); ++i) spelling += ", $" + std::to_string(i);
  const bool is_own = op.name == opcode || op.name == opcode + ".truncating";
  return is_own && op.ptx == spelling ? opcode : "";
}

}  // namespace

Opcode::Opcode(std::string_view text) : parts(split(text, ".")) {
  for (const std::string& part : parts) {
    if (stem.empty()) {
      stem = part;
    } else if (const std::optional<Type> type = type_spelled(part)) {
      types.push_back(*type);
    } else {
      modifiers.push_back(part);
    }
  }
}

bool Opcode::take(std::string_view modifier) {
  std::erase(parts, modifier);
  return std::erase(modifiers, modifier) > 0;
}

const Operation* Opcode::operation() const {
  static const auto by_key = [] {
    std::map<std::string, const Operation*> rows;
    for (const Operation& op : operations()) {
      if (const std::string opcode = own_opcode(op); !opcode.empty())
        rows.emplace(spelling_key(Opcode(opcode)), &op);
    }
    return rows;
  }();
  const Operation* exact = find_operation(join(parts, "."));
  if (exact != nullptr && !own_opcode(*exact).empty()) return exact;
  const auto found = by_key.find(spelling_key(*this));
  return found == by_key.end() ? nullptr : found->second;
}

}  // namespace curepro::kernel
