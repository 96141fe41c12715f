#pragma once

#include <functional>

#include "model/case.hpp"
#include "model/record.hpp"
#include "model/relative.hpp"

namespace curepro {

/// What is known of a row's bug somewhere, from the least to the most.
enum class Presence { none, expected, measured };

/// Answers, for every command that calls a bug fixed, which of its relatives are still there.
class Families {
 public:
  Families() = default;
  /// `records` are those that the command itself goes by. Ranges stand in where none fits.
  explicit Families(const Subjects& known, const Records& records = {});

  /// The rows of the other cases in its family.
  Subjects relatives_of(const Case& owner) const;

  /// For a command that weighs the evidence about a row in its own way.
  Relatives still_there(const Case& owner,
                        const std::function<Presence(const Subject&)>& presence_of) const;
  /// In this setup, or in its like with the relative's own architecture.
  Relatives still_there(const Case& owner, const Setup& setup) const;
  /// Likewise for a known row or case, by its name.
  Relatives still_there(const std::string& name, const Setup& setup) const;
  /// In the setup of a record that shows correct behaviour; none for any other.
  Relatives beside(const Record& record) const;
  /// In any known release of `among` that the row's ranges put beyond its bug.
  Relatives outlasting(const Subject& row, const Range& among = {}) const;

 private:
  Presence presence_in(const Subject& row, Setup setup) const;

  Subjects rows_;  ///< those that have a family
  std::map<std::string, Records> measurements_;
};

}  // namespace curepro
