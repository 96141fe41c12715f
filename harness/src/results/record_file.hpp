#pragma once

#include <mutex>

#include "model/record.hpp"
#include "util/notify.hpp"

namespace curepro {

/// One line of JSON, without its end.
std::string record_line(const Record& record);

/// Appends each record as one line, at once, so that a kill loses none that is finished.
class RecordWriter {
 public:
  explicit RecordWriter(fs::path file);

  void append(const Record& record);
  const fs::path& file() const { return file_; }

 private:
  fs::path file_;
  Descriptor out_;
  std::mutex mutex_;
};

/// A name for this run's file among the local results.
fs::path new_results_file();
/// The first of its bytes that could be a record's or a document's; none for an empty file or a
/// pipe.
std::string start_of_text(const fs::path& file);
/// Whether it starts with a record, though that may be torn. Other JSON does not.
bool holds_records(const fs::path& file);
/// A file itself, or the .jsonl files under a folder, oldest name first. Throws if `place` is
/// neither.
Paths record_files(const fs::path& place);
/// The empty files, as a run leaves that is killed early, and the folders with no file of records.
Paths places_without_records(const Paths& places);
/// Reads files and folders as a stream, into DistinctRecords. A line that was torn costs that
/// record alone, with a note. So does a record that this release cannot read, and `unread` counts
/// those, and each file that ends in a torn line. A newer format is an Error.
Records read_records(const Paths& places, const Notify& notify, size_t* unread = nullptr);

}  // namespace curepro
