#include "kernel/ptx_loops.hpp"

#include <algorithm>
#include <map>
#include <vector>

namespace curepro::kernel {
namespace {

/// Functions and labels, and where the code after each can go.
class JumpGraph {
 public:
  explicit JumpGraph(std::string_view ptx) : rest_(ptx) {
    for (std::string_view word = next(); !word.empty(); word = next()) read(word);
  }

  std::set<std::string> looping_entries() {
    // A place ends if all that it leads to does.
    std::vector<size_t> ending;
    for (size_t i = 0; i < places_.size(); ++i) {
      if (places_[i].is_defined && places_[i].open_ways == 0) ending.push_back(i);
    }
    while (!ending.empty()) {
      const size_t done = ending.back();
      ending.pop_back();
      for (const size_t from : places_[done].reached_from) {
        if (--places_[from].open_ways == 0) ending.push_back(from);
      }
    }
    std::set<std::string> looping;
    for (const std::string& entry : entries_) {
      if (places_[place(entry)].open_ways > 0) looping.insert(entry);
    }
    return looping;
  }

 private:
  struct Place {
    std::vector<size_t> reached_from;
    size_t open_ways = 0;
    bool is_defined = false;
  };

  /// A word, or one of ";(){". Empty at the end.
  std::string_view next() {
    const auto is_mark = [](char c) { return c == ';' || c == '(' || c == ')' || c == '{'; };
    const auto is_blank = [](char c) { return c <= ' ' || c == ',' || c == '}'; };
    while (!rest_.empty() && (is_blank(rest_[0]) || rest_.starts_with("//")))
      rest_.remove_prefix(rest_[0] == '/' ? std::min(rest_.find('\n'), rest_.size()) : 1);
    size_t length = rest_.empty() ? 0 : 1;
    while (length < rest_.size() && !is_mark(rest_[0]) && !is_mark(rest_[length]) &&
           !is_blank(rest_[length]) &&
           (rest_[length - 1] != ':' || rest_[length] == ':' ||
            (length > 1 && rest_[length - 2] == ':')))
      ++length;
    const std::string_view word = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return word;
  }

  /// The name after a list of results in brackets, if there is one.
  std::string callee() {
    std::string_view word = next();
    if (word != "(") return std::string(word);
    while (!word.empty() && word != ")") word = next();
    return std::string(next());
  }

  size_t place(const std::string& name) {
    const auto [found, is_new] = numbers_.emplace(name, places_.size());
    if (is_new) places_.emplace_back();
    return found->second;
  }

  void lead_to(const std::string& name) {
    if (here_.empty()) return;
    const size_t from = place(here_);
    const size_t to = place(name);
    ++places_[from].open_ways;
    places_[to].reached_from.push_back(from);
  }

  void start(const std::string& name) {
    const size_t number = place(name);
    places_[number].is_defined = true;
    here_ = name;
  }

  void read(std::string_view word) {
    const std::string_view opcode = word.substr(0, word.find('.'));
    if (word == ".entry" || word == ".func") {
      function_ = callee();
      here_.clear();
      awaits_body_ = true;
      if (word == ".entry") entries_.push_back(function_);
    } else if (word == "{" && awaits_body_) {
      awaits_body_ = false;
      start(function_);
    } else if (word == ";") {
      is_guarded_ = awaits_body_ = false;
    } else if (word[0] == '@') {
      is_guarded_ = true;
    } else if (word.ends_with(':')) {
      const std::string label = function_ + " " + std::string(word.substr(0, word.size() - 1));
      lead_to(label);
      start(label);
    } else if (opcode == "call" || opcode == "brx") {
      lead_to(callee());
    } else if (opcode == "bra" || opcode == "ret" || opcode == "exit") {
      if (opcode == "bra") lead_to(function_ + " " + std::string(next()));
      if (!is_guarded_) here_.clear();
    }
  }

  std::string_view rest_;
  std::map<std::string, size_t> numbers_;
  std::vector<Place> places_;
  std::vector<std::string> entries_;
  std::string function_;
  std::string here_;  ///< empty where no thread comes
  bool awaits_body_ = false;
  bool is_guarded_ = false;
};

}  // namespace

std::set<std::string> entries_that_may_loop(std::string_view ptx) {
  return JumpGraph(ptx).looping_entries();
}

}  // namespace curepro::kernel
