#include "kernel/record.hpp"

#include <fmt/format.h>

#include <set>

namespace curepro::kernel {
namespace {

constexpr size_t most_readings = 10;

/// Unique in a kernel, so that no member hides one of a base.
std::string member_name(int record, size_t place) {
  return fmt::format("{}{}", static_cast<char>('a' + record), place + 1);
}

std::string member_text(const Member& member, const std::string& name) {
  std::string text = member.may_overlap ? "[[no_unique_address]] " : "";
  // The attribute, unlike alignas, may ask for less than the type has.
  if (member.alignment > 0) text += fmt::format("__attribute__((aligned({}))) ", member.alignment);
  text += member.record < 0 ? cpp_name(member.type) : record_name(member.record);
  if (member.bits != 0) text += " " + name;
  if (member.count > 0) text += fmt::format("[{}]", member.count);
  return text + (member.bits < 0 ? ";" : fmt::format(" : {};", member.bits));
}

void add_readings(const Records& records, int index, const std::string& path, Strings& readings) {
  for (const int base : records[index].bases) add_readings(records, base, path, readings);
  for (size_t place = 0; const Member& member : records[index].members) {
    std::string name = path + member_name(index, place++);
    if (member.count > 0) name += fmt::format("[{}]", member.count - 1);
    if (member.record >= 0) {
      add_readings(records, member.record, name + ".", readings);
    } else if (member.bits != 0) {
      // A load from a wrong place could fault, so only a bit-field, which has no address, is read.
      readings.push_back(member.bits > 0 ? name
                                         : "(const char*)&" + name + " - (const char*)object");
    }
    // Only one member of a union is alive.
    if (records[index].is_union) break;
  }
}

/// Without those that the last one does not contain.
Records without_unused(const Records& records) {
  std::set<int> used{static_cast<int>(records.size()) - 1};
  for (auto index = static_cast<int>(records.size()) - 1; index >= 0; --index) {
    if (!used.contains(index)) continue;
    used.insert(records[index].bases.begin(), records[index].bases.end());
    for (const Member& member : records[index].members) {
      if (member.record >= 0) used.insert(member.record);
    }
  }
  const auto renumber = [&](int& index) {
    if (index >= 0) index = static_cast<int>(std::distance(used.begin(), used.find(index)));
  };
  Records kept;
  for (const int index : used) {
    Record& record = kept.emplace_back(records[index]);
    for (int& base : record.bases) renumber(base);
    for (Member& member : record.members) renumber(member.record);
  }
  return kept;
}

}  // namespace

std::string object_bytes() {
  std::string bytes(object_size, '\0');
  for (size_t i = 0; i < object_size; ++i)
    bytes[i] = static_cast<char>(i * 37 + (i >> 8) * 11 + 129);
  return bytes;
}

size_t most_bytes_of(const Records& records, int index) {
  constexpr size_t most_padding = 32;
  size_t bytes = most_padding;
  for (const int base : records[index].bases) bytes += most_bytes_of(records, base) + most_padding;
  for (const Member& member : records[index].members) {
    const size_t one = member.record < 0 ? sizeof(Word) : most_bytes_of(records, member.record);
    bytes += one * std::max(member.count, 1) + most_padding;
  }
  return bytes;
}

std::string record_name(int index) { return {static_cast<char>('A' + index)}; }

std::string records_text(const Records& records) {
  std::string text;
  for (int index = 0; const Record& record : records) {
    Strings bases;
    for (const int base : record.bases) bases.push_back(record_name(base));
    if (record.packing > 0) text += fmt::format("#pragma pack(push, {})\n", record.packing);
    text += record.is_union ? "union " : "struct ";
    if (record.alignment > 0)
      text += fmt::format("__attribute__((aligned({}))) ", record.alignment);
    text += record_name(index) + (bases.empty() ? "" : " : " + join(bases, ", ")) + " {";
    if (record.has_constructor || !record.members.empty()) text += '\n';
    if (record.has_constructor) text += fmt::format("  {}() {{}}\n", record_name(index));
    for (size_t place = 0; const Member& member : record.members)
      text += "  " + member_text(member, member_name(index, place++)) + '\n';
    text += record.packing > 0 ? "};\n#pragma pack(pop)\n" : "};\n";
    ++index;
  }
  return text;
}

Strings readings_of(const Records& records) {
  Strings readings;
  add_readings(records, static_cast<int>(records.size()) - 1, "object->", readings);
  if (readings.size() > most_readings)
    readings.erase(readings.begin(), readings.end() - most_readings);
  readings.emplace_back("(const char*)(object + 1) - (const char*)object");
  return readings;
}

std::vector<Records> simpler_records(const Records& records) {
  std::vector<Records> simpler;
  const auto add = [&](bool applies, const auto& change) {
    if (!applies) return;
    Records changed = records;
    change(changed);
    simpler.push_back(without_unused(changed));
  };
  for (size_t r = 0; r < records.size(); ++r) {
    const Record& record = records[r];
    add(r + 1 < records.size(), [&](Records& all) { all.resize(r + 1); });
    add(record.alignment > 0, [&](Records& all) { all[r].alignment = 0; });
    add(record.packing > 0, [&](Records& all) { all[r].packing = 0; });
    add(record.has_constructor, [&](Records& all) { all[r].has_constructor = false; });
    add(record.is_union, [&](Records& all) { all[r].is_union = false; });
    for (int b = 0; b < std::ssize(record.bases); ++b)
      add(true, [&](Records& all) { all[r].bases.erase(all[r].bases.begin() + b); });
    for (int m = 0; m < std::ssize(record.members); ++m) {
      const Member& member = record.members[m];
      add(true, [&](Records& all) { all[r].members.erase(all[r].members.begin() + m); });
      add(member.record >= 0, [&](Records& all) { all[r].members[m].record = -1; });
      add(member.count > 0, [&](Records& all) { all[r].members[m].count = 0; });
      add(member.bits >= 0, [&](Records& all) { all[r].members[m].bits = -1; });
      add(member.alignment > 0, [&](Records& all) { all[r].members[m].alignment = 0; });
      add(member.may_overlap, [&](Records& all) { all[r].members[m].may_overlap = false; });
    }
  }
  return simpler;
}

std::string traits_of(const Records& records) {
  constexpr std::array traits{"plain members", "base",      "union",
                              "alignment",     "bit-field", "packing"};
  size_t rarest = 0;
  bool overlaps = false;
  const auto note = [&](bool is_present, size_t trait) {
    rarest = std::max(rarest, is_present ? trait : 0);
  };
  for (const Record& record : records) {
    note(!record.bases.empty(), 1);
    note(record.is_union, 2);
    note(record.alignment > 0, 3);
    note(record.packing > 0, 5);
    for (const Member& member : record.members) {
      note(member.alignment > 0, 3);
      note(member.bits >= 0, 4);
      overlaps = overlaps || member.may_overlap;
    }
  }
  return fmt::format("{}{}", overlaps ? "no_unique_address and " : "", traits.at(rarest));
}

}  // namespace curepro::kernel
