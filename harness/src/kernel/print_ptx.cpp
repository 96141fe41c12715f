#include "kernel/print.hpp"
#include "kernel/rows.hpp"
#include "kernel/table.hpp"

namespace curepro::kernel {
namespace {

class PtxPrinter {
 public:
  explicit PtxPrinter(const Kernel& kernel)
      : kernel_(kernel), names_(variable_names(kernel)), layout_(kernel) {}

  Strings lines() && {
    declare();
    read_inputs();
    return std::move(*this).statements(true);
  }

  Strings statements(bool with_stores) && {
    for (const Statement& statement : kernel_.statements) {
      if (with_stores || statement.action != Action::store) print(statement);
    }
    if (leaves_) lines_.emplace_back("END:");
    return std::move(lines_);
  }

 private:
  struct Block {
    std::string guard;  ///< "@!v1 ", or empty if it branches
    std::string label;  ///< where the threads go that skip this part
  };

  void declare() {
    std::array<std::string, type_count> lists;
    lists[static_cast<size_t>(u64)] = ", rows, row, offset";
    lists[static_cast<size_t>(u32)] = ", thread";
    for (size_t i = 0; i < names_.size(); ++i) {
      const Type type = kernel_.variables[i];
      const Type held =
          type == pred || is_real(type) ? type : integer_type(std::max(width_of(type), 16), false);
      lists[static_cast<size_t>(held)] += ", " + names_[i];
    }
    for (size_t type = 0; type < type_count; ++type) {
      if (!lists[type].empty())
        lines_.push_back(fmt::format(".reg .{}{};", register_name(static_cast<Type>(type)),
                                     lists[type].substr(1)));
    }
    for (int index = 0; const Array& array : kernel_.arrays) {
      const std::string name = array_name(index++);
      const int size = size_of(array.type);
      lines_.push_back(fmt::format(".{} .align {} .b8 {}[{}];",
                                   array.is_shared ? "shared" : "local", size, name,
                                   size * array.length));
      for (int i = 0; i < array.length && !array.is_shared; ++i)
        lines_.push_back(fmt::format("st.local.{} [{}+{}], {};", ptx_name(array.type), name,
                                     i * size, ptx_literal(0, array.type)));
    }
  }

  void read_inputs() {
    const bool in_cpp = kernel_.language == Language::ptx_in_cpp;
    lines_.emplace_back(in_cpp ? "cvta.to.global.u64 rows, %0;"
                               : "ld.param.u64 rows, [in_rows]; cvta.to.global.u64 rows, rows;");
    lines_.push_back(fmt::format(
        "mov.u32 thread, %tid.x; mul.wide.u32 offset, thread, {}; add.s64 row, rows, offset;",
        layout_.size));
    int parameters = 0;
    for (size_t i = 0; i < kernel_.inputs.size(); ++i) {
      const Input& input = kernel_.inputs[i];
      const Type type = kernel_.variables[input.variable];
      const std::string& name = names_[input.variable];
      if (input.source == Source::parameter) {
        lines_.push_back(
            in_cpp ? fmt::format("mov.{} {}, %{};", register_name(type), name, ++parameters)
                   : fmt::format("ld.param.{0} {1}, [in_{1}];", ptx_name(type), name));
        continue;
      }
      const char* kind = input.source == Source::cached_load ? "global.nc" : "global";
      lines_.push_back(fmt::format(
          "ld.{}{}.{} {}, [{}+{}];", input.source == Source::volatile_load ? "volatile." : "", kind,
          ptx_name(type), name, input.is_uniform() ? "rows" : "row", layout_.inputs[i]));
    }
  }

  void emit(std::string_view spelling, const Statement& statement) {
    Strings operands;
    for (size_t i = 0; i < statement.operand_count(); ++i) {
      const Operand& operand = statement.operands[i];
      operands.push_back(operand.is_constant()
                             ? ptx_literal(operand.constant, kernel_.operand_type(statement, i))
                             : names_[operand.variable]);
    }
    lines_.push_back(ptx_instructions(spelling,
                                      statement.sets_variable() ? names_[statement.target] : "",
                                      operands, blocks_.empty() ? "" : blocks_.back().guard));
  }

  void access(const Statement& statement) {
    const Array& array = kernel_.arrays[statement.array];
    const bool reads = statement.action == Action::get;
    const Type type = reads ? kernel_.variables[statement.target] : array.type;
    const char* space = array.is_shared ? "shared" : "local";
    std::string last = fmt::format(fmt::runtime(reads ? "ld.{}.{} $r, [$l]" : "st.{}.{} [$l], $1"),
                                   space, ptx_name(type));
    if (statement.op != nullptr) last = fmt::format("red.shared.{} [$l], $1", statement.op->name);
    emit(fmt::format("and.b32 $w, $0, {}; mov.u64 $l, {}; mad.wide.u32 $l, $w, {}, $l; {}",
                     kernel_.reach_of(statement) - 1, array_name(statement.array), size_of(type),
                     last),
         statement);
  }

  std::string new_label() { return "L" + std::to_string(++labels_); }

  void open(const Statement& statement) {
    const std::string& condition = names_[statement.operands[0].variable];
    const auto guard = [&](bool negated) {
      return fmt::format("@{}{} ", negated ? "!" : "", condition);
    };
    if (statement.predicated) {
      blocks_.push_back({guard(statement.negated), ""});
      return;
    }
    blocks_.push_back({"", new_label()});
    lines_.push_back(fmt::format("{}bra {};", guard(!statement.negated), blocks_.back().label));
  }

  void turn_to_else() {
    Block& block = blocks_.back();
    if (block.label.empty()) {
      block.guard =
          block.guard[1] == '!' ? "@" + block.guard.substr(2) : "@!" + block.guard.substr(1);
      return;
    }
    const std::string start = std::exchange(block.label, new_label());
    lines_.push_back(fmt::format("bra {};", block.label));
    lines_.push_back(start + ":");
  }

  void print(const Statement& statement) {
    switch (statement.action) {
      case Action::assign:
        return emit(statement.op->ptx, statement);
      case Action::store:
        return emit(
            fmt::format("st.global.{} [row+{}], $0", ptx_name(kernel_.outputs[statement.target]),
                        layout_.outputs[statement.target]),
            statement);
      case Action::put:
      case Action::get:
        return access(statement);
      case Action::barrier:
        return emit("bar.sync 0", statement);
      case Action::leave:
        leaves_ = true;
        return emit("bra END", statement);
      case Action::open_if:
        return open(statement);
      case Action::open_else:
        return turn_to_else();
      case Action::close_if:
        if (!blocks_.back().label.empty()) lines_.push_back(blocks_.back().label + ":");
        return blocks_.pop_back();
      case Action::none:
        return;
    }
  }

  const Kernel& kernel_;
  Strings names_;
  RowLayout layout_;
  Strings lines_;
  std::vector<Block> blocks_;
  int labels_ = 0;
  bool leaves_ = false;
};

}  // namespace

std::string filled_in(std::string_view spelling, const std::function<std::string(char)>& fill) {
  std::string text;
  for (size_t i = 0; i < spelling.size(); ++i) {
    if (spelling[i] == '$') {
      text += fill(spelling[++i]);
    } else {
      text += spelling[i];
    }
  }
  return text;
}

std::string ptx_instructions(std::string_view spelling, const std::string& result,
                             const Strings& operands, const std::string& guard) {
  constexpr std::string_view spares = "hwxlp";
  constexpr std::array spare_types{"b16", "b32", "b32", "b64", "pred"};
  std::string declared;
  const auto fill = [&](char mark) -> std::string {
    const size_t spare = spares.find(mark);
    if (spare == std::string_view::npos) return mark == 'r' ? result : operands.at(mark - '0');
    const std::string declaration = fmt::format(".reg .{} t{}; ", spare_types.at(spare), mark);
    if (!contains(declared, declaration)) declared += declaration;
    return {'t', mark};
  };
  std::string text;
  for (size_t start = 0; start < spelling.size();) {
    const size_t end = std::min(spelling.find("; ", start), spelling.size());
    // One that has a guard of its own writes only spare registers.
    if (spelling[start] != '@') text += guard;
    text += filled_in(spelling.substr(start, end - start), fill) + "; ";
    start = end + 2;
  }
  text.pop_back();
  return declared.empty() ? text : "{ " + declared + text + " }";
}

Strings ptx_lines(const Kernel& kernel) { return PtxPrinter(kernel).lines(); }

Strings ptx_computation(const Kernel& kernel) { return PtxPrinter(kernel).statements(false); }

std::string ptx_file(const Kernels& kernels, const std::string& isa, const std::string& arch) {
  std::string text = fmt::format(".version {}\n.target {}\n.address_size 64\n", isa, arch);
  for (size_t index = 0; const Kernel& kernel : kernels) {
    text += fmt::format("\n.visible .entry {}(.param .u64 in_rows", entry_name(index++));
    const Strings names = variable_names(kernel);
    for (const Input& input : kernel.inputs) {
      if (input.source == Source::parameter)
        text += fmt::format(", .param .{} in_{}", ptx_name(kernel.variables[input.variable]),
                            names[input.variable]);
    }
    text += ") {\n";
    for (const std::string& line : ptx_lines(kernel)) text.append("  ").append(line) += '\n';
    text += "  ret;\n}\n";
  }
  return text;
}

}  // namespace curepro::kernel
