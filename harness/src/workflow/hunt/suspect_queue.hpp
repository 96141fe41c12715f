#pragma once

#include <list>

#include "workflow/hunt/examiner.hpp"

namespace curepro {

/// The suspects that wait to be shrunk. One is the more promising, the fewer of its look were
/// taken.
class SuspectQueue {
 public:
  bool is_empty() const { return waiting_.empty(); }
  bool is_full() const { return waiting_.size() > most_waiting; }
  /// Whether one looks like none that was taken.
  bool has_novel() {
    return any_of(waiting_, [&](const Suspect& suspect) { return likes_taken(suspect) == 0; });
  }

  void push(Suspect suspect) { waiting_.push_back(std::move(suspect)); }

  Suspect pop_most_promising() {
    Suspect suspect =
        take(std::ranges::min_element(waiting_, {}, [&](auto& one) { return rank_of(one); }));
    ++taken_[look_of(suspect)];
    return suspect;
  }

  Suspect pop_least_promising() {
    return take(std::ranges::max_element(waiting_, {}, [&](auto& one) { return rank_of(one); }));
  }

 private:
  static constexpr size_t most_waiting = 500;

  static std::string look_of(const Suspect& suspect) {
    return suspect.target->label() + name_of(suspect.specimen.attempt.fate) +
           suspect.causes.principal();
  }

  int likes_taken(const Suspect& suspect) const {
    const auto found = taken_.find(look_of(suspect));
    return found == taken_.end() ? 0 : found->second;
  }

  /// Failed builds are rare, and a small kernel is quick to shrink.
  std::tuple<int, bool, size_t> rank_of(const Suspect& suspect) const {
    return {likes_taken(suspect), suspect.specimen.attempt.fate == Fate::wrong_result,
            suspect.size};
  }

  Suspect take(std::list<Suspect>::iterator place) {
    Suspect suspect = std::move(*place);
    waiting_.erase(place);
    return suspect;
  }

  std::list<Suspect> waiting_;
  std::map<std::string, int> taken_;
};

}  // namespace curepro
