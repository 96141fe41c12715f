#include "kernel/ptx_reader.hpp"

#include <charconv>
#include <sstream>
#include <unordered_map>

#include "kernel/ptx_words.hpp"
#include "kernel/real.hpp"

namespace curepro::kernel {
namespace {

template <class Number, class... Base>
std::optional<Number> whole_text_as(std::string_view text, Base... base) {
  Number number{};
  const auto [end, error] =
      std::from_chars(text.data(), text.data() + text.size(), number, base...);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::optional<Word> integer_literal(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  if (is_negative) text.remove_prefix(1);
  if (text.ends_with('U')) text.remove_suffix(1);
  const int mark = text.size() > 1 && text[0] == '0' ? std::tolower(text[1]) : 0;
  int base = mark == 0 ? 10 : 8;
  if (mark == 'x' || mark == 'b') {
    base = mark == 'x' ? 16 : 2;
    text.remove_prefix(2);
  }
  const std::optional<Word> size = whole_text_as<Word>(text, base);
  return size && is_negative ? std::optional(-*size) : size;
}

/// What follows one .entry or .func.
class PtxFunctionReader {
 public:
  PtxFunctionReader(PtxWords& words, PtxFunction& function) : words_(words), function_(function) {}

  /// Up to and with the opening brace. False for a declaration.
  bool read_head() {
    scopes_.emplace_back();
    int depth = 0;
    for (std::string word = words_.take(); word != "{"; word = words_.take()) {
      if (word == ";") return false;
      const bool is_name = std::isalpha(word[0]) != 0 || contains("_$%", word.substr(0, 1));
      if (word == "(" || word == ")") {
        depth += word == "(" ? 1 : -1;
      } else if (word == ".pragma") {
        read_directive(word);
      } else if (word == ".reg") {
        const int width = read_register_type(word);
        const std::string name = words_.take();
        scopes_.back().declared[name] = {width};
        function_.returned.push_back(register_named(name));
      } else if (is_name && depth > 0 && function_.is_kernel) {
        function_.kernel_parameters.insert(std::move(word));
      } else if (is_name && depth == 0 && function_.name.empty()) {
        function_.name = std::move(word);
      }
    }
    if (function_.name.empty()) words_.refuse("a function has no name");
    return true;
  }

  void read_body() {
    while (!scopes_.empty()) {
      const int line = words_.line();
      std::string word = words_.take();
      if (word == "{") {
        if (scopes_.size() == deepest_ptx_scope)
          words_.refuse(fmt::format("scopes are deeper than the limit of {}", deepest_ptx_scope));
        scopes_.emplace_back();
      } else if (word == "}") {
        close_scope();
      } else if (word[0] == '.') {
        read_directive(word);
      } else if (words_.take_if(":")) {
        scopes_.back().labels[word] = static_cast<int>(function_.instructions.size());
      } else if (word != ";") {
        read_instruction(std::move(word), line);
      }
    }
  }

 private:
  struct Declared {
    int width = 0;
    int count = 0;  ///< of "%r<9>"
  };
  struct Scope {
    std::unordered_map<std::string, Declared> declared;
    std::unordered_map<std::string, int> registers;
    std::unordered_map<std::string, int> labels;
    std::vector<int> branches;  ///< whose labels are not found yet
  };

  void close_scope() {
    const Scope scope = std::move(scopes_.back());
    scopes_.pop_back();
    for (const int index : scope.branches) {
      PtxInstruction& branch = function_.instructions[index];
      const std::string& label = branch.operands[0].terms[0].text;
      if (const auto found = scope.labels.find(label); found != scope.labels.end()) {
        branch.target = found->second;
      } else if (scopes_.empty()) {
        throw Error("line {} of its PTX: there is no label {}", branch.line, shorten(label, 60));
      } else {
        scopes_.back().branches.push_back(index);
      }
    }
  }

  void read_directive(const std::string& word) {
    if (word == ".loc") return read_location();
    if (word == ".reg" || word.starts_with(".reg.")) return read_registers(word);
    while (words_.take() != ";") {
    }
  }

  std::array<int, 3> read_place() {
    return {words_.take_number(), words_.take_number(), words_.take_number()};
  }

  void read_location() {
    const std::array<int, 3> place = read_place();
    PtxLocation location{place[0], place[1]};
    while (words_.take_if(",")) {
      if (words_.take() != "inlined_at") {
        words_.take();
        if (words_.take_if("+")) words_.take();
        continue;
      }
      const std::array<int, 3> caller = read_place();
      if (!places_.contains(caller)) add_location(caller, {caller[0], caller[1]});
      location.inlined_at = places_[caller];
    }
    add_location(place, location);
  }

  void add_location(const std::array<int, 3>& place, PtxLocation location) {
    if (function_.locations.size() == most_ptx_instructions) refuse_length();
    places_[place] = static_cast<int>(function_.locations.size());
    function_.locations.push_back(location);
  }

  /// Returns the width.
  int read_register_type(std::string type) {
    while (words_.peek().starts_with('.')) type += words_.take();
    const std::string_view last = std::string_view(type).substr(type.rfind('.') + 1);
    const size_t digits = std::min(last.find_first_of("0123456789"), last.size());
    int width = whole_text_as<int>(last.substr(digits)).value_or(0);
    if (last == "pred") width = 1;
    if (last.ends_with("16x2")) width = 32;
    return contains(type, ".v") ? 0 : width;
  }

  void read_registers(const std::string& directive) {
    const int width = read_register_type(directive);
    do {
      Declared& declared = scopes_.back().declared[words_.take()] = {width};
      if (!words_.take_if("<")) continue;
      declared.count = words_.take_number();
      words_.take();
    } while (words_.take_if(","));
    if (!words_.take_if(";")) words_.refuse("a declaration has no end");
  }

  int register_named(const std::string& name) {
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
      if (const auto found = scope->registers.find(name); found != scope->registers.end())
        return found->second;
      auto found = scope->declared.find(name);
      if (found == scope->declared.end() || found->second.count > 0) {
        const size_t digits = name.find_last_not_of("0123456789") + 1;
        const auto number = whole_text_as<int>(std::string_view(name).substr(digits));
        found = scope->declared.find(name.substr(0, digits));
        if (!number || found == scope->declared.end() || *number >= found->second.count) continue;
      }
      function_.register_widths.push_back(found->second.width);
      return scope->registers[name] = static_cast<int>(function_.register_widths.size()) - 1;
    }
    return -1;
  }

  PtxTerm term_of(std::string word, bool negated) {
    const size_t dot = std::min(word.find('.'), word.size());
    const int reg = std::isdigit(word[0]) != 0 ? -1 : register_named(word.substr(0, dot));
    return {reg, reg < 0 ? std::move(word) : word.substr(dot), negated};
  }

  void read_operands(std::vector<PtxOperand>& operands) {
    constexpr std::string_view openings = "{[(";
    constexpr std::array shapes{PtxShape::vector, PtxShape::address, PtxShape::list};
    int depth = 0;
    bool negated = false;
    for (size_t count = 0; !words_.take_if(";"); ++count) {
      if (count == most_ptx_terms)
        words_.refuse(
            fmt::format("an instruction is longer than the limit of {} words", most_ptx_terms));
      std::string word = words_.take();
      if (operands.empty() || (word == "," && depth == 0)) operands.emplace_back();
      PtxOperand& operand = operands.back();
      if (const size_t kind = openings.find(word[0]); kind != std::string_view::npos) {
        if (depth++ == 0) operand.shape = shapes.at(kind);
      } else if (contains("}])", word)) {
        if (--depth < 0) words_.refuse("an instruction has no end");
      } else if (word == "|" && depth == 0) {
        operand.shape = PtxShape::pair;
      } else if (word == "!") {
        negated = true;
      } else if (word != "," && (word != "+" || operand.shape != PtxShape::address)) {
        operand.terms.push_back(term_of(std::move(word), std::exchange(negated, false)));
      }
    }
    if (depth > 0) words_.refuse("a bracket is not closed");
  }

  [[noreturn]] void refuse_length() const {
    words_.refuse(fmt::format("a function is longer than the limit of {} instructions",
                              most_ptx_instructions));
  }

  void read_instruction(std::string word, int line) {
    if (function_.instructions.size() == most_ptx_instructions) refuse_length();
    PtxInstruction& instruction = function_.instructions.emplace_back();
    instruction.line = line;
    instruction.location = static_cast<int>(function_.locations.size()) - 1;
    if (word == "@") {
      const bool negated = words_.take_if("!");
      instruction.guard = term_of(words_.take(), negated);
      word = words_.take();
    }
    if (std::isalpha(word[0]) == 0) words_.refuse("an instruction has no opcode");
    // Inline PTX may have spaces in it.
    while (words_.peek().starts_with('.')) word += words_.take();
    instruction.opcode = std::move(word);
    read_operands(instruction.operands);
    if (instruction.stem() != "bra") return;
    if (instruction.operands.size() != 1 || instruction.operands[0].terms.size() != 1)
      words_.refuse("a branch has no label");
    scopes_.back().branches.push_back(static_cast<int>(function_.instructions.size()) - 1);
  }

  PtxWords& words_;
  PtxFunction& function_;
  std::vector<Scope> scopes_;
  std::map<std::array<int, 3>, int> places_;  ///< the last location of each file, line and column
};

}  // namespace

std::optional<Word> PtxTerm::literal(Type type) const {
  if (reg >= 0 || negated) return std::nullopt;
  const int mark = text.size() > 2 && text[0] == '0' ? std::tolower(text[1]) : 0;
  if (mark == 'f' || mark == 'd') {
    const Type written = mark == 'f' ? f32 : f64;
    const auto bits = whole_text_as<Word>(std::string_view(text).substr(2), 16);
    if (!bits || *bits > low_bits(width_of(written))) return std::nullopt;
    if (width_of(written) == width_of(type)) return bits;
    return is_real(type) ? std::optional(bits_of(real_of(*bits, written), type)) : std::nullopt;
  }
  if (is_real(type)) {
    const auto value = contains(text, ".") ? whole_text_as<double>(text) : std::nullopt;
    return value ? std::optional(bits_of(*value, type)) : std::nullopt;
  }
  const std::optional<Word> number = integer_literal(text);
  if (!number) return std::nullopt;
  return type == pred ? Word{*number != 0} : *number & low_bits(width_of(type));
}

PtxReader::PtxReader(std::istream& in) : words_(std::make_unique<PtxWords>(in)) {}

PtxReader::~PtxReader() = default;

std::optional<PtxFunction> PtxReader::next() {
  while (!words_->peek().empty()) {
    const std::string word = words_->take();
    if (word == "{") words_->skip_to_closing('{', '}');
    if (word == "}") words_->refuse("a brace closes nothing");
    if (word == ".file") {
      const int number = words_->take_number();
      source_files_[number] = words_->take().substr(1);
    }
    if (word != ".entry" && word != ".func") continue;
    PtxFunction function{.is_kernel = word == ".entry"};
    PtxFunctionReader reader(*words_, function);
    if (!reader.read_head()) continue;
    reader.read_body();
    return function;
  }
  return std::nullopt;
}

std::vector<PtxFunction> ptx_functions(const std::string& text) {
  std::istringstream in(text);
  PtxReader reader(in);
  std::vector<PtxFunction> functions;
  while (std::optional<PtxFunction> function = reader.next())
    functions.push_back(std::move(*function));
  return functions;
}

}  // namespace curepro::kernel
