#include "report/documents.hpp"
#include "report/terminal.hpp"
#include "report/xml.hpp"

namespace curepro {

std::string junit_xml(const Records& records, const Overview& overview, const FailPolicy& policy,
                      const Families& families) {
  std::string cells;
  size_t failures = 0;
  size_t skipped = 0;
  for (const Grid::Row& row : overview.grid().rows) {
    for (const Record* record : row.cells) {
      if (record == nullptr) continue;
      const std::string relatives = relatives_text(*record, families);
      const std::string message =
          xml_text(fmt::format("{}: {}{}{}", name_of(record->verdict), seen_text(*record),
                               relatives.empty() ? "" : "; but ", relatives));
      cells += fmt::format(R"(  <testcase classname="{}" name="{}/{}" time="{:.3f}">)",
                           xml_text(record->case_name), xml_text(row.label()),
                           xml_text(record->toolchain), record->seconds);
      if (overview.is_stale(*record)) {
        ++skipped;
        cells += fmt::format(
            R"(<skipped message="stale, from another version of the case; it was {}"/>)", message);
      } else if (policy.fails(*record)) {
        ++failures;
        cells += fmt::format(R"(<failure type="{}" message="{}">expected: {})"
                             "\n{}</failure>",
                             name_of(record->verdict), message, xml_text(expected_text(*record)),
                             xml_text(observations_text(*record)));
      } else if (!is_measurement(record->verdict)) {
        ++skipped;
        cells += fmt::format(R"(<skipped message="{}"/>)", message);
      } else {
        cells += fmt::format("<system-out>{}</system-out>", message);
      }
      cells += "</testcase>\n";
    }
  }
  return junit_suite("curepro", {records.size(), failures, 0, skipped}, cells);
}

}  // namespace curepro
