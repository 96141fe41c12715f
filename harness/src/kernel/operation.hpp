#pragma once

#include <array>
#include <vector>

#include "kernel/type.hpp"
#include "util/names.hpp"

namespace curepro::kernel {

/// What `hunt --features` chooses among. The last two are the languages.
enum class Feature {
  integers,
  conversions,
  intrinsics,
  bits,
  simd,
  carries,
  inline_ptx,
  floats,
  halves,
  branches,
  repetition,
  parameters,
  thread_index,
  warp,
  shared,
  local,
  structs,
  cpp,
  ptx
};
using Features = std::vector<Feature>;

/// What an operand is for, and so which values are worth giving it.
enum class Use {
  value,
  variable,  ///< never a constant
  amount,    ///< a count of bits
  lane,
  divisor,
  selector,    ///< of bytes, a digit each
  truth_table  ///< always a constant
};

struct Slot {
  // NOLINTNEXTLINE(google-explicit-constructor): most slots are just a type
  Slot(Type of_type, Use for_use = Use::value) : type(of_type), use(for_use) {}
  bool takes_constant() const { return is_plain(type) && use != Use::variable; }
  /// ptxas refuses some larger counts, even where no thread comes.
  bool takes(Word constant) const {
    const bool is_count = use == Use::amount || use == Use::lane || use == Use::truth_table;
    return takes_constant() && constant <= (is_count ? 255 : low_bits(width_of(type)));
  }

  Type type;
  Use use;
};

constexpr size_t most_operands = 4;
constexpr int warp_size = 32;

struct Operation;

/// One thread's use of an operation. An integer operand is the number that its slot's type makes
/// of it, and any other is its bits.
struct Call {
  const Operation& op;
  Exact a = 0;
  Exact b = 0;
  Exact c = 0;
  Exact d = 0;
  int thread = 0;
  int threads = 0;
  const Word* warp = nullptr;  ///< the first operand in each lane of the thread's warp
  bool defined = true;

  /// Where this does not hold, C++ or the PTX manual leaves the result open.
  bool require(bool condition) { return defined = defined && condition; }
  /// Of the first operand.
  Type type() const;
  int width() const { return width_of(type()); }
};

/// Bits above the result's width are dropped.
using Meaning = Exact (*)(Call&);

/// One row of the table. In a spelling, $0 to $3 are the operands. In PTX, $r is the result, and
/// $h, $w, $x, $l and $p are spare registers of 16, 32, 32 and 64 bits and a predicate.
struct Operation {
  std::string name;  ///< the opcode, if it is one instruction with all that the manual defines
  std::string stem;  ///< shared by its variants in type, sign and mode
  Feature feature = Feature::integers;
  Type result = Type::u32;
  std::vector<Slot> slots;
  Meaning meaning = nullptr;
  int mode = 0;     ///< for the meaning
  std::string cpp;  ///< an expression; empty if it takes inline PTX
  std::string ptx;  ///< empty if only C++ has it
  bool is_on_host = false;
  int arch = 0;          ///< the oldest that has it
  int cuda = 1100;       ///< likewise: 1200 for 12.0
  int weight = 1;        ///< how often its stem is drawn
  bool is_drawn = true;  ///< false for one that only slices of real code have

  bool crosses_lanes() const { return feature == Feature::warp; }
  /// Whether an asm statement can take its operands as they are.
  bool fits_asm() const;
  /// Simpler operations come earlier in the table.
  size_t rank() const;
};

inline Type Call::type() const { return op.slots[0].type; }

const std::vector<Operation>& operations();
/// Null if there is none.
const Operation* find_operation(std::string_view name);
/// Throws Error.
const Operation& operation_named(std::string_view name);
const Operation& copy_of(Type type);
/// Whether one can take the other's place in a kernel.
bool same_storage(const Operation& one, const Operation& other);
/// The others of its stem that can, those with the most alike names first.
std::vector<const Operation*> variants_of(const Operation& op, size_t most);

}  // namespace curepro::kernel

template <>
struct curepro::Names<curepro::kernel::Feature> {
  static constexpr std::array all{"integers",   "conversions", "intrinsics",   "bits",   "simd",
                                  "carries",    "inline-ptx",  "floats",       "halves", "branches",
                                  "repetition", "parameters",  "thread-index", "warp",   "shared",
                                  "local",      "structs",     "c++",          "ptx"};
};
