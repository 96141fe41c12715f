#pragma once

#include "util/text.hpp"

namespace curepro {

/// How a command ends. The numbers are public. Only a Coverage can give 0.
class ExitStatus {
 public:
  static ExitStatus failing() { return ExitStatus(1); }
  static ExitStatus error() { return ExitStatus(2); }
  static ExitStatus could_not_tell() { return ExitStatus(77); }

  int code() const { return code_; }
  bool operator==(const ExitStatus&) const = default;

 private:
  friend class Coverage;
  explicit ExitStatus(int code) : code_(code) {}

  int code_;
};

/// What a command did with each of its inputs: judged it, left it out, or left it out with the
/// user's consent.
class Coverage {
 public:
  /// `noun` is what one input is called, such as "file".
  explicit Coverage(std::string noun) : noun_(std::move(noun)) {}

  /// The status of a command that gives no verdict, such as `list`, once it has done its work.
  static ExitStatus no_verdict_asked() { return ExitStatus(0); }

  /// Judged, and nothing is wrong but what the user has accepted.
  void passes(size_t count = 1) { passing_ += count; }
  /// Judged, and something is wrong.
  void fails(size_t count = 1) { failing_ += count; }
  /// Not judged, and it could have changed the answer.
  void left_out(std::string input, std::string reason);
  /// Not judged, and the user has accepted that, or it could not have changed the answer.
  void accepted(size_t count = 1) { accepted_ += count; }

  struct Gap {
    std::string input;
    std::string reason;
  };
  const std::vector<Gap>& gaps() const { return gaps_; }
  size_t judged() const { return passing_ + failing_; }
  size_t total() const { return judged() + gaps_.size() + accepted_; }

  /// "3 of 5 files judged, 1 left out, 1 accepted".
  std::string count(std::string_view verb = "judged") const;
  /// 1 if an input fails, `with_gaps` if one is left out, 77 if none is judged, and else 0.
  ExitStatus status(ExitStatus with_gaps = ExitStatus::could_not_tell()) const;

 private:
  std::string noun_;
  size_t passing_ = 0;
  size_t failing_ = 0;
  size_t accepted_ = 0;
  std::vector<Gap> gaps_;
};

}  // namespace curepro
