#include "kernel/ptx_loops.hpp"

#include "kernel/ptx_reader.hpp"
#include "util/error.hpp"
#include "util/lists.hpp"

namespace curepro::kernel {
namespace {

/// Every instruction and the end of every function, and where each can go.
class JumpGraph {
 public:
  explicit JumpGraph(const std::vector<PtxFunction>& functions) : places_(1) {
    lead(nowhere, nowhere);
    for (const PtxFunction& function : functions) {
      if (!starts_.emplace(function.name, places_.size()).second)
        throw Error("its PTX defines {} twice", function.name);
      places_.resize(places_.size() + function.instructions.size() + 1);
    }
    for (const PtxFunction& function : functions) {
      const size_t start = starts_[function.name];
      for (size_t here = start; const PtxInstruction& instruction : function.instructions)
        add_ways(instruction, here++, start);
    }
    close_ending_ways();
  }

  bool may_loop(const std::string& function) const {
    return places_[starts_.at(function)].open_ways > 0;
  }

 private:
  struct Place {
    std::vector<size_t> reached_from;
    size_t open_ways = 0;
  };
  /// Stands for code that is not known, and so never ends.
  static constexpr size_t nowhere = 0;

  void lead(size_t from, size_t to) {
    ++places_[from].open_ways;
    places_[to].reached_from.push_back(from);
  }

  size_t callee_of(const PtxInstruction& call) const {
    const PtxOperand* name = first_where(call.operands, [](const PtxOperand& operand) {
      return operand.shape == PtxShape::plain && !operand.terms.empty();
    });
    const auto found = starts_.find(name == nullptr ? "" : name->terms[0].text);
    return found == starts_.end() ? nowhere : found->second;
  }

  void add_ways(const PtxInstruction& instruction, size_t here, size_t start) {
    const std::string_view stem = instruction.stem();
    if (stem == "call") lead(here, callee_of(instruction));
    if (stem == "brx") lead(here, nowhere);
    if (stem == "bra") lead(here, start + instruction.target);
    const bool leaves = stem == "bra" || stem == "ret" || stem == "exit";
    if (!leaves || instruction.is_guarded()) lead(here, here + 1);
  }

  /// A place ends if all that it leads to does.
  void close_ending_ways() {
    std::vector<size_t> ending;
    for (size_t i = 0; i < places_.size(); ++i) {
      if (places_[i].open_ways == 0) ending.push_back(i);
    }
    while (!ending.empty()) {
      const size_t done = ending.back();
      ending.pop_back();
      for (const size_t from : places_[done].reached_from) {
        if (--places_[from].open_ways == 0) ending.push_back(from);
      }
    }
  }

  std::map<std::string, size_t> starts_;
  std::vector<Place> places_;
};

}  // namespace

std::set<std::string> entries_that_may_loop(const std::string& ptx) {
  const std::vector<PtxFunction> functions = ptx_functions(ptx);
  const JumpGraph graph(functions);
  std::set<std::string> looping;
  for (const PtxFunction& function : functions) {
    if (function.is_kernel && graph.may_loop(function.name)) looping.insert(function.name);
  }
  return looping;
}

}  // namespace curepro::kernel
