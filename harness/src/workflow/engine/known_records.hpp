#pragma once

#include "workflow/engine/cell_request.hpp"

namespace curepro {

/// What is known of a request's setup before anything is looked up or built.
Setup wanted_setup(const CellRequest& request, Context& context);

/// Whether `setup` is built as the request asks, on whichever toolkit and GPU.
bool fits_request(const Setup& setup, const CellRequest& request, Context& context);

/// The measurements that fit the request, on one model of GPU: the request's or, if it has none,
/// the newest record's, which then becomes the request's.
Records measurements_for(CellRequest& request, Records records, Context& context);

/// What a request's setup would be now, given the earlier records that may answer it.
using SetupHere = std::function<Setup(const CellRequest&, const Records&)>;

/// Records of earlier work, looked up by the cell that they answer.
class KnownRecords {
 public:
  /// Without `setup_here`, as where other machines do the work, only what the request itself tells
  /// is compared.
  KnownRecords(Records records, Context& context, SetupHere setup_here = nullptr);

  /// The newest for each GPU, made from this very row and setup.
  Records answering(const CellRequest& request) const;
  /// Whether the cell need not be done again: it was measured, in enough runs, or never can be.
  bool finished(const CellRequest& request) const { return finishes(answering(request)); }
  /// The same for a pack, whose cell no record from a GPU of another architecture answers.
  bool finished(const CellRequest& request, const std::string& gpu_arch) const;
  bool finishes(const Records& answers) const;
  /// The clean runs that a cell of the row needs, after what these records have shown.
  int runs_needed(const Subject& row) const;

 private:
  std::map<std::string, Records> by_row_;
  Context& context_;
  SetupHere setup_here_;
};

}  // namespace curepro
