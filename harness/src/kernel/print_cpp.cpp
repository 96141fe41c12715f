#include "kernel/print.hpp"
#include "kernel/rows.hpp"
#include "util/lists.hpp"

namespace curepro::kernel {
namespace {

constexpr std::string_view host_prelude = R"(#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#define __global__
struct { unsigned x; } threadIdx, blockIdx, blockDim;
template <class T> T __ldg(const T* from) { return *from; }
template <class A, class B> auto min(A a, B b) { return a < b ? +a : +b; }
template <class A, class B> auto max(A a, B b) { return a < b ? +b : +a; }
template <class Row, class Kernel> void launch(unsigned threads, Kernel kernel) {
  static Row rows[128];
  if (fread(rows, sizeof(Row), threads, stdin) != threads) exit(2);
  for (blockDim.x = threads, threadIdx.x = 0; threadIdx.x < threads; ++threadIdx.x) kernel(rows);
  for (unsigned i = 0; i < sizeof(Row) * threads; ++i) printf("%02x", ((unsigned char*)rows)[i]);
  puts("");
}
)";

std::string asm_constraint(Type type) {
  if (is_real(type)) return type == f32 ? "f" : "d";
  return width_of(type) <= 16 ? "h" : (width_of(type) == 32 ? "r" : "l");
}

/// A special register needs its % doubled, and an operand does not.
std::string asm_string(const std::string& ptx) {
  std::string text = "\"";
  for (size_t i = 0; i < ptx.size(); ++i)
    text.append(ptx[i] == '%' && std::isdigit(ptx[i + 1]) == 0 ? 2 : 1, ptx[i]);
  return text + '"';
}

class CppPrinter {
 public:
  explicit CppPrinter(const Kernel& kernel)
      : kernel_(kernel), names_(variable_names(kernel)), declared_(names_.size()) {}

  std::string text(const std::string& name) && {
    text_ = records_text(kernel_.records);
    print_row();
    text_ += fmt::format("extern \"C\" __global__ void {}(Row* rows", name);
    if (!kernel_.records.empty())
      text_ += fmt::format(", const {}* object",
                           record_name(static_cast<int>(kernel_.records.size()) - 1));
    for (const Input& input : kernel_.inputs) {
      if (input.source == Source::parameter) text_ += ", " + declaration(input.variable);
    }
    text_ += ") {\n";
    if (kernel_.language == Language::cpp) {
      print_body();
    } else {
      print_as_one_asm();
    }
    return std::move(text_) + "}\n";
  }

 private:
  void line(const std::string& content) { text_.append(2 * depth_, ' ').append(content) += '\n'; }

  std::string declaration(int variable) const {
    return cpp_name(kernel_.variables[variable]) + " " + names_[variable];
  }

  void print_row() {
    text_ += kernel_.aligns_rows ? "struct alignas(16) Row {\n" : "struct Row {\n";
    for (const Input& input : kernel_.inputs) {
      if (input.source != Source::parameter) line(declaration(input.variable) + ";");
    }
    for (size_t i = 0; i < kernel_.outputs.size(); ++i)
      line(fmt::format("{} {};", cpp_name(kernel_.outputs[i]), result_name(kernel_, i)));
    text_ += "};\n\n";
  }

  void print_as_one_asm() {
    line("asm volatile(\"{\"");
    for (const std::string& instructions : ptx_lines(kernel_))
      line("    " + asm_string(instructions));
    std::string operands = "\"l\"(rows)";
    for (const Input& input : kernel_.inputs) {
      const Type type = kernel_.variables[input.variable];
      if (input.source == Source::parameter)
        operands += fmt::format(", \"{}\"({}{})", asm_constraint(type),
                                width_of(type) == 8 ? "(short)" : "", names_[input.variable]);
    }
    line("    \"}\" : : " + operands + " : \"memory\");");
  }

  void print_body() {
    line("Row& row = rows[threadIdx.x];");
    if (!kernel_.records.empty()) {
      for (size_t i = 0; const std::string& reading : readings_of(kernel_.records))
        line(fmt::format("row.{} = {};", result_name(kernel_, i++), reading));
    }
    for (const Input& input : kernel_.inputs) {
      constexpr std::array forms{"row.{1}", "", "rows[0].{1}", "__ldg(&row.{1})",
                                 "*(volatile {0}*)&row.{1}"};
      if (input.source == Source::parameter) continue;
      line(fmt::format(
          "{} = {};", declaration(input.variable),
          fmt::format(fmt::runtime(forms.at(static_cast<size_t>(input.source))),
                      cpp_name(kernel_.variables[input.variable]), names_[input.variable])));
    }
    for (int index = 0; const Array& array : kernel_.arrays) {
      line(fmt::format("{}{} {}[{}]{};", array.is_shared ? "__shared__ " : "", cpp_name(array.type),
                       array_name(index++), array.length, array.is_shared ? "" : " = {}"));
    }
    for (const Statement& statement : kernel_.statements) print(statement);
  }

  std::string operand(const Statement& statement, size_t index) const {
    const Operand& given = statement.operands[index];
    const Type type = kernel_.operand_type(statement, index);
    if (given.is_constant()) return cpp_literal(given.constant, type);
    const bool converts_itself =
        statement.action == Action::store || kernel_.variables[given.variable] == type;
    return (converts_itself ? "" : "(" + cpp_name(type) + ")") + names_[given.variable];
  }

  std::string expression(const Statement& statement) const {
    const std::string& spelling = statement.op->cpp;
    return filled_in(spelling, [&](char mark) {
      const std::string text = operand(statement, mark - '0');
      const bool would_decrement =
          text[0] == '-' && contains(spelling, std::string{'-', '$', mark});
      return would_decrement ? "(" + text + ")" : text;
    });
  }

  /// The left side of an assignment.
  std::string assigned(int variable) {
    const bool is_first = !declared_[variable];
    declared_[variable] = true;
    return is_first ? declaration(variable) : names_[variable];
  }

  void print_asm(const Statement& statement) {
    if (!declared_[statement.target]) line(assigned(statement.target) + ";");
    Strings operands;
    Strings inputs;
    for (size_t i = 0; i < statement.operand_count(); ++i) {
      const Operand& given = statement.operands[i];
      const Type type = kernel_.operand_type(statement, i);
      if (!given.is_constant())
        inputs.push_back(fmt::format("\"{}\"({})", asm_constraint(type), names_[given.variable]));
      operands.push_back(given.is_constant() ? ptx_literal(given.constant, type)
                                             : fmt::format("%{}", inputs.size()));
    }
    line(fmt::format("asm({} : \"={}\"({}){}{});",
                     asm_string(ptx_instructions(statement.op->ptx, "%0", operands)),
                     asm_constraint(statement.op->result), names_[statement.target],
                     inputs.empty() ? "" : " : ", join(inputs, ", ")));
  }

  std::string element(const Statement& statement) const {
    const int reach = kernel_.reach_of(statement);
    const std::string name = array_name(statement.array);
    return fmt::format(
        "{}[{} & {}]",
        reach == kernel_.arrays[statement.array].length ? name : "((unsigned char*)" + name + ")",
        operand(statement, 0), reach - 1);
  }

  void print_put(const Statement& statement) {
    if (statement.op == nullptr)
      return line(fmt::format("{} = {};", element(statement), operand(statement, 1)));
    std::string update = statement.op->name.substr(0, statement.op->name.find('.'));
    update[0] = static_cast<char>(std::toupper(update[0]));
    line(fmt::format("atomic{}(&{}, {});", update, element(statement), operand(statement, 1)));
  }

  void print(const Statement& statement) {
    switch (statement.action) {
      case Action::assign:
        if (statement.in_asm || statement.op->cpp.empty()) return print_asm(statement);
        return line(fmt::format("{} = {};", assigned(statement.target), expression(statement)));
      case Action::store:
        return line(fmt::format("row.{} = {};", result_name(kernel_, statement.target),
                                operand(statement, 0)));
      case Action::put:
        return print_put(statement);
      case Action::get:
        return line(fmt::format("{} = {};", assigned(statement.target), element(statement)));
      case Action::barrier:
        return line("__syncthreads();");
      case Action::leave:
        return line("return;");
      case Action::open_if:
        line(fmt::format("if ({}{}) {{", statement.negated ? "!" : "", operand(statement, 0)));
        ++depth_;
        return;
      case Action::open_else:
        text_.append(2 * (depth_ - 1), ' ') += "} else {\n";
        return;
      case Action::close_if:
        --depth_;
        return line("}");
      case Action::none:
        return;
    }
  }

  const Kernel& kernel_;
  Strings names_;
  std::vector<bool> declared_;
  std::string text_;
  size_t depth_ = 1;
};

std::string in_namespaces(const Kernels& kernels) {
  std::string text;
  for (size_t index = 0; const Kernel& kernel : kernels) {
    const std::string name = entry_name(index++);
    text += fmt::format("\nnamespace of_{} {{\n{}}}\n", name, cpp_text(kernel, name));
  }
  return text;
}

bool any_has_type(const Kernels& kernels, bool (*test)(Type)) {
  return any_of(kernels, [&](const Kernel& kernel) {
    return kernel.language == Language::cpp && kernel.has_type(test);
  });
}

}  // namespace

Strings variable_names(const Kernel& kernel) {
  Strings names(kernel.variables.size());
  for (size_t i = 0; i < kernel.inputs.size(); ++i)
    names[kernel.inputs[i].variable] =
        i < 20 ? std::string{static_cast<char>('a' + i)} : fmt::format("a{}", i);
  for (int number = 0; std::string & name : names) {
    if (name.empty()) name = "v" + std::to_string(++number);
  }
  return names;
}

std::string result_name(const Kernel& kernel, size_t index) {
  return kernel.outputs.size() == 1 ? "result" : fmt::format("result{}", index + 1);
}

std::string array_name(int index) { return fmt::format("array{}", index + 1); }

std::string cpp_text(const Kernel& kernel, const std::string& name) {
  return CppPrinter(kernel).text(name);
}

std::string cpp_includes(const Kernels& kernels) {
  std::string text;
  if (any_has_type(kernels, [](Type type) { return type == bf16 || type == bf16x2; }))
    text += "#include <cuda_bf16.h>\n";
  if (any_has_type(kernels, [](Type type) { return type == f16 || type == f16x2; }))
    text += "#include <cuda_fp16.h>\n";
  return text;
}

Strings cpp_flags(const Kernels& kernels) {
  const bool has_records =
      any_of(kernels, [](const Kernel& kernel) { return !kernel.records.empty(); });
  Strings flags{has_records ? "-std=c++20" : "-std=c++17"};
  // Otherwise a product and a sum may or may not be rounded together.
  if (any_has_type(kernels, is_real)) flags.emplace_back("--fmad=false");
  return flags;
}

std::string cpp_file(const Kernels& kernels) {
  return cpp_includes(kernels) + in_namespaces(kernels);
}

std::string host_program(const Kernels& kernels) {
  std::string text = std::string(host_prelude) + in_namespaces(kernels);
  text += fmt::format(
      "int main() {{\n  alignas(64) static unsigned char object[{0}];\n"
      "  for (int i = 0; i < {0}; ++i) object[i] = {1};\n",
      object_size, object_byte_formula);
  for (size_t index = 0; const Kernel& kernel : kernels) {
    const std::string name = entry_name(index++);
    std::string arguments;
    if (!kernel.records.empty())
      arguments = fmt::format(", (const of_{}::{}*)object", name,
                              record_name(static_cast<int>(kernel.records.size()) - 1));
    for (const Input& input : kernel.inputs) {
      if (input.source == Source::parameter)
        arguments += ", " + cpp_literal(input.value(0), kernel.variables[input.variable]);
    }
    text += fmt::format(
        "  launch<of_{0}::Row>({1}, [](of_{0}::Row* rows) {{ of_{0}::{0}(rows{2}); }});\n", name,
        kernel.threads, arguments);
  }
  return text + "}\n";
}

}  // namespace curepro::kernel
