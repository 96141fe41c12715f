#pragma once

#include <vector>

#include "kernel/type.hpp"
#include "util/text.hpp"

namespace curepro::kernel {

/// A data member. It is named after its place in its record.
struct Member {
  Type type = u32;
  int record = -1;  ///< an earlier one, in place of `type`
  int count = 0;    ///< of an array
  int bits = -1;    ///< of a bit-field; with none it has no name
  int alignment = 0;
  bool may_overlap = false;  ///< [[no_unique_address]]
};

/// A struct, whose layout the host compiler decides and the device has to follow.
struct Record {
  std::vector<int> bases;  ///< earlier ones
  std::vector<Member> members;
  int alignment = 0;
  int packing = 0;               ///< #pragma pack
  bool has_constructor = false;  ///< and so lends its tail padding out
  bool is_union = false;
};
using Records = std::vector<Record>;

/// No outer record may be larger.
constexpr size_t object_size = 4096;
/// The bytes that the outer record is read from. No two neighbours are alike.
std::string object_bytes();
/// The same, as a C++ expression for the byte at `i`.
constexpr std::string_view object_byte_formula = "i * 37 + (i >> 8) * 11 + 129";

/// An upper bound that needs no knowledge of the layout.
size_t most_bytes_of(const Records& records, int index);
std::string record_name(int index);
std::string records_text(const Records& records);

/// Expressions on `object`, a pointer to the last record, for its size and for where its last few
/// scalars are.
Strings readings_of(const Records& records);

/// Each with one thing less.
std::vector<Records> simpler_records(const Records& records);
/// What the layout rests on most, such as "base" or "no_unique_address and bit-field".
std::string traits_of(const Records& records);

}  // namespace curepro::kernel
