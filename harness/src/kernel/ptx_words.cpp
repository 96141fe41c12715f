#include "kernel/ptx_words.hpp"

#include <charconv>
#include <utility>

#include "kernel/ptx_reader.hpp"

namespace curepro::kernel {
namespace {

bool is_in_ptx_name(int byte) {
  return std::isalnum(byte) != 0 || byte == '_' || byte == '$' || byte == '%' || byte == '.';
}

}  // namespace

PtxWords::PtxWords(std::istream& in) : in_(*in.rdbuf()) { advance(); }

int PtxWords::next_byte() {
  const int byte = in_.sbumpc();
  if (byte == '\n') ++line_;
  return byte;
}

void PtxWords::keep(int byte) {
  if (word_.size() == longest_ptx_word) refuse("a word is longer than the limit of 1 MiB");
  word_ += static_cast<char>(byte);
}

void PtxWords::skip_comment(bool is_one_line) {
  for (int last = 0;;) {
    const int byte = next_byte();
    if (byte == EOF && !is_one_line) refuse("it ends inside a comment");
    if (byte == EOF || (is_one_line ? byte == '\n' : last == '*' && byte == '/')) return;
    last = byte;
  }
}

/// cicc writes what is not ASCII as three octal digits.
int PtxWords::read_escape() {
  const auto is_octal = [&] { return in_.sgetc() >= '0' && in_.sgetc() <= '7'; };
  if (!is_octal()) return next_byte();
  int byte = 0;
  for (int digits = 0; digits < 3 && is_octal(); ++digits) byte = byte * 8 + next_byte() - '0';
  return byte;
}

void PtxWords::read_string() {
  for (int byte = next_byte(); byte != '"'; byte = next_byte()) {
    if (byte == '\\') byte = read_escape();
    if (byte == EOF) refuse("it ends inside a string");
    keep(byte);
  }
}

/// Two colons are a part of an opcode, as in ld.shared::cta, and one ends a label.
void PtxWords::read_name() {
  while (true) {
    while (is_in_ptx_name(in_.sgetc())) keep(next_byte());
    if (in_.sgetc() != ':') return;
    next_byte();
    has_colon_waiting_ = in_.sgetc() != ':';
    if (has_colon_waiting_) return;
    keep(':');
    keep(next_byte());
  }
}

void PtxWords::advance() {
  word_.clear();
  if (std::exchange(has_colon_waiting_, false)) return keep(':');
  int byte = next_byte();
  for (; byte != EOF; byte = next_byte()) {
    word_line_ = line_;
    if (byte == '/' && (in_.sgetc() == '/' || in_.sgetc() == '*')) {
      skip_comment(next_byte() == '/');
    } else if (byte == '#') {
      skip_comment(true);  // a preprocessor's note of the line
    } else if (std::isspace(byte) == 0) {
      break;
    }
  }
  if (byte == EOF) return;
  if (byte < ' ' || byte > '~') refuse(fmt::format("the byte {:#04x} is no part of PTX", byte));
  keep(byte);
  if (byte == '"') return read_string();
  if (is_in_ptx_name(byte) || (byte == '-' && std::isdigit(in_.sgetc()) != 0)) read_name();
}

std::string PtxWords::take() {
  if (word_.empty()) refuse("it is cut short");
  std::string word = std::move(word_);
  advance();
  return word;
}

bool PtxWords::take_if(std::string_view word) {
  if (word_ != word) return false;
  advance();
  return true;
}

int PtxWords::take_number() {
  int number = 0;
  const char* end = word_.data() + word_.size();
  const auto [stop, error] = std::from_chars(word_.data(), end, number);
  if (error != std::errc() || stop != end)
    refuse(word_.empty() ? "it is cut short" : "a number is missing");
  advance();
  return number;
}

void PtxWords::skip_to_closing(char opening, char closing) {
  for (size_t depth = 1; depth > 0;) {
    const char first = take()[0];
    if (first == opening) ++depth;
    if (first == closing) --depth;
  }
}

}  // namespace curepro::kernel
