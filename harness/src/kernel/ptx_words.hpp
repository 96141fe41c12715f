#pragma once

#include <istream>

#include "util/error.hpp"

namespace curepro::kernel {

/// The words, quoted strings and single marks of PTX, without its comments.
class PtxWords {
 public:
  explicit PtxWords(std::istream& in);

  /// Empty at the end.
  const std::string& peek() const { return word_; }
  int line() const { return word_line_; }
  /// Throws Error at the end.
  std::string take();
  bool take_if(std::string_view word);
  int take_number();
  /// Takes all up to and with the mark that closes one which was just taken.
  void skip_to_closing(char opening, char closing);

  [[noreturn]] void refuse(std::string_view why) const {
    throw Error("line {} of its PTX: {}", word_line_, why);
  }

 private:
  void advance();
  int next_byte();
  void keep(int byte);
  void skip_comment(bool is_one_line);
  int read_escape();
  void read_string();
  void read_name();

  std::streambuf& in_;
  std::string word_;
  bool has_colon_waiting_ = false;
  int line_ = 1;
  int word_line_ = 1;
};

}  // namespace curepro::kernel
