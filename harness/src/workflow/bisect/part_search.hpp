#pragma once

#include "workflow/bisect/bisect.hpp"

namespace curepro {

/// What one part of each release shows, where the release has no toolkit. It stays apart from the
/// bisection of whole toolkits, whose transitions and exit status it never changes.
struct PartSearch {
  std::string part;
  /// The bisection's own, in which a part has stood in for some of the releases.
  History history;
  std::map<size_t, std::string> carriers;  ///< of those stops
  /// Those with a part on either side. Each has the part as its `blame` if a change of that part
  /// alone was seen to make it, and else a `blame_note`.
  std::vector<Transition> transitions;
};
using PartSearches = std::vector<PartSearch>;

/// Searches with `declared`, the part that decides a case, unless that is empty; and with each part
/// that a transition's blame has named alone. It gives none where no part was tried.
PartSearches search_by_parts(Context& context, Prober& prober, const Bisection& whole,
                             const std::string& declared, const BisectOptions& options);

}  // namespace curepro
