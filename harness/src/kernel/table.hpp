#pragma once

#include "kernel/operation.hpp"

namespace curepro::kernel {

/// How the files table_*.cpp write the one table of operations.
class OperationTable {
 public:
  /// The rows that follow are variants of one thing.
  void stem(Feature feature, std::string name, int weight);

  /// Adds a row. Its PTX is the instruction `name` with the operands in order, except that PTX has
  /// no arithmetic on 8 bits. The calls below amend the last row.
  OperationTable& add(std::string name, Type result, std::vector<Slot> slots, Meaning meaning);
  /// An expression that a host compiler takes too.
  OperationTable& plain(std::string expression);
  OperationTable& cuda(std::string expression);
  /// The function of CUDA's that takes the operands in order.
  OperationTable& calls(const std::string& function);
  /// Instructions with "; " between them, of which only the last writes the result.
  OperationTable& ptx(std::string instructions);
  /// One instruction, with the operands in order.
  OperationTable& opcode(const std::string& name);
  OperationTable& only_cpp() { return ptx(""); }
  OperationTable& mode(int value);
  OperationTable& since(int arch, int cuda = 1100);
  OperationTable& only_in_slices();
  /// Adds a row that differs from another only in its opcode.
  OperationTable& respell(Operation model, const std::string& name);

  /// Of a row that has been added.
  int rank_of(const std::string& name) const;
  std::vector<Operation> rows_so_far() const { return rows_; }
  std::vector<Operation> rows() && { return std::move(rows_); }

 private:
  std::string operands() const;

  Operation pattern_;
  std::vector<Operation> rows_;
};

/// "b32" for an integer of either sign; other types by their names.
std::string bits_name(Type type);
/// The type of its PTX register. One of 16 bits holds an 8-bit value, with anything above it.
std::string register_name(Type type);

/// A comparison's name in PTX and its operator in C++. Its place here is the mode for `compares`.
constexpr std::array<std::pair<const char*, const char*>, 6> comparisons{
    {{"eq", "=="}, {"ne", "!="}, {"lt", "<"}, {"le", "<="}, {"gt", ">"}, {"ge", ">="}}};

template <class Number>
bool compares(int mode, Number a, Number b) {
  return std::array{a == b, a != b, a < b, a <= b, b < a, b <= a}.at(mode);
}

inline constexpr std::array integer_types{u32, s32, u64, s64, u16, s16, u8, s8};

/// Right in all 128 bits, with a sign or without.
inline Exact product_of(const Call& call) {
  return static_cast<Exact>(static_cast<WideWord>(call.a) * static_cast<WideWord>(call.b));
}

inline Exact absolute(Exact value) { return value < 0 ? -value : value; }

void add_integer_operations(OperationTable& table);
void add_wide_operations(OperationTable& table);
void add_bit_operations(OperationTable& table);
void add_simd_operations(OperationTable& table);
void add_real_operations(OperationTable& table);
void add_warp_operations(OperationTable& table);
void add_sliced_operations(OperationTable& table);

}  // namespace curepro::kernel
