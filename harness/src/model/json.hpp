#pragma once

#include "model/record.hpp"
#include "util/json.hpp"

namespace curepro {

template <NamedEnum Enum>
void to_json(Json& out, Enum value) {
  out = name_of(value);
}
template <NamedEnum Enum>
void from_json(const Json& in, Enum& value) {
  const auto& name = in.get_ref<const std::string&>();
  value = name == name_of(Enum{}) ? Enum{} : parse_name<Enum>(name);
}

// These field names are stored by users: add to them, never rename.
void to_json(Json& out, const Version& value);
void from_json(const Json& in, Version& value);
void to_json(Json& out, const Snapshot& value);
void from_json(const Json& in, Snapshot& value);
void to_json(Json& out, const Toolkit& value);
void from_json(const Json& in, Toolkit& value);
void to_json(Json& out, const HostCompiler& value);
void from_json(const Json& in, HostCompiler& value);
void to_json(Json& out, const Driver& value);
void from_json(const Json& in, Driver& value);
void to_json(Json& out, const Obstacle& value);
void from_json(const Json& in, Obstacle& value);
void to_json(Json& out, const StepResult& value);
void from_json(const Json& in, StepResult& value);
void to_json(Json& out, const KernelFigures& value);
void from_json(const Json& in, KernelFigures& value);
void to_json(Json& out, const Figures& value);
void from_json(const Json& in, Figures& value);
void to_json(Json& out, const Observation& value);
void from_json(const Json& in, Observation& value);
void to_json(Json& out, const ShardMark& value);
void from_json(const Json& in, ShardMark& value);
void to_json(Json& out, const Record& value);
void from_json(const Json& in, Record& value);

}  // namespace curepro
