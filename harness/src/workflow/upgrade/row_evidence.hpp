#pragma once

#include "workflow/engine/cell_request.hpp"
#include "workflow/upgrade/bug_change.hpp"

namespace curepro {

/// The records that an upgrade goes by.
struct UpgradeRecords {
  Records own;        ///< the user's, which come first
  Records published;  ///< those that come with the cases
  Records just_made;  ///< by --measure; nothing older counts where one of them settled nothing
};

using Standings = std::vector<Standing>;

/// All that is known of one row, on any toolkit. A request gives the toolkit and the setup.
class RowEvidence {
 public:
  /// `records` are of this row.
  RowEvidence(Context& context, Subject row, UpgradeRecords records);

  /// One for each of the user's setups that fits the request.
  Standings own(const CellRequest& request) const;
  Standings own_in_any_setup(const Toolkit& toolkit) const;
  Standings published(const CellRequest& request) const;
  /// Where the user has no record: a published one, or else the case's word. It is about the setup
  /// of `like` if there is one, and else the request's.
  Standing stand_in(CellRequest request, const Setup* like) const;

  /// Why --measure had to skip the cell on this machine; empty if it did not.
  std::string skip_here(const CellRequest& request) const;
  /// What the symptom does to a user, if its keys or a record of it tell.
  std::optional<Impact> impact_of(const std::string& symptom) const;

 private:
  Standings fitting(const CellRequest& request, Records records) const;
  const Record* attempt_at(const CellRequest& request, const Records& attempts) const;
  Standing word_of_case(const CellRequest& request, Setup setup) const;

  Context& context_;
  Subject row_;
  Records own_;
  Records published_;
  Records unsettled_;
  Records skipped_here_;
  Records lacking_features_;  ///< skips that showed an architecture to be too old for the row
};

}  // namespace curepro
