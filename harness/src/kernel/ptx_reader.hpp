#pragma once

#include <istream>
#include <map>
#include <memory>
#include <optional>
#include <set>

#include "kernel/type.hpp"
#include "util/text.hpp"

namespace curepro::kernel {

/// A register, a number or a name.
struct PtxTerm {
  int reg = -1;
  std::string text;  ///< of a register, only what selects a part of it, such as ".b1"
  bool negated = false;

  bool is_absent() const { return reg < 0 && text.empty(); }
  /// The bits of a number, as an operand of that type. Nothing for any other term.
  std::optional<Word> literal(Type type) const;
};

/// A `pair` is "p|q", and a `list` is in round brackets.
enum class PtxShape { plain, vector, address, pair, list };

struct PtxOperand {
  PtxShape shape = PtxShape::plain;
  std::vector<PtxTerm> terms;
};

/// What a .loc says.
struct PtxLocation {
  int file = 0;
  int line = 0;
  int inlined_at = -1;  ///< an earlier location of the function
};

struct PtxInstruction {
  std::string opcode;
  PtxTerm guard;
  std::vector<PtxOperand> operands;
  int target = -1;  ///< of a `bra`: the instruction after its label, which may be the end
  int line = 0;     ///< in the PTX
  int location = -1;

  /// "ld" for ld.global.u32.
  std::string_view stem() const { return std::string_view(opcode).substr(0, opcode.find('.')); }
  bool is_guarded() const { return !guard.is_absent(); }
};

struct PtxFunction {
  std::string name;
  bool is_kernel = false;
  std::set<std::string> kernel_parameters;
  std::vector<PtxInstruction> instructions;
  /// By number. One name in two scopes is two registers. The width is 0 for a vector.
  std::vector<int> register_widths;
  std::vector<int> returned;  ///< the registers that are its parameters, and so may be its results
  std::vector<PtxLocation> locations;
};

inline constexpr size_t most_ptx_instructions = 2'000'000;  ///< in one function
inline constexpr size_t most_ptx_terms = 4096;              ///< in one instruction
inline constexpr size_t deepest_ptx_scope = 64;
inline constexpr size_t longest_ptx_word = size_t{1} << 20;

class PtxWords;

/// Reads the functions of a PTX file one at a time, and holds no other. It knows the grammar, and
/// no opcode but `bra`.
class PtxReader {
 public:
  explicit PtxReader(std::istream& in);
  PtxReader(const PtxReader&) = delete;
  PtxReader& operator=(const PtxReader&) = delete;
  ~PtxReader();

  /// The next one that has a body. Throws an Error that names the line, if the text is damaged or
  /// past a limit.
  std::optional<PtxFunction> next();
  /// By the numbers that locations have. They are all known only at the end.
  const std::map<int, std::string>& source_files() const { return source_files_; }

 private:
  std::unique_ptr<PtxWords> words_;
  std::map<int, std::string> source_files_;
};

std::vector<PtxFunction> ptx_functions(const std::string& text);

}  // namespace curepro::kernel
