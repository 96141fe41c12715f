#include "report/documents.hpp"
#include "report/markdown.hpp"
#include "report/terminal.hpp"

namespace curepro {

std::string matrix_markdown(const Records& records, const Overview& overview,
                            const FailPolicy& policy, const Families& families) {
  const Grid& grid = overview.grid();
  std::vector<Strings> rows{{"case"}};
  for (const Grid::Column& column : grid.columns)
    rows[0].push_back(markdown_text(replace_all(column.toolchain, "cuda-", "")));
  for (const Grid::Row& row : grid.rows) {
    rows.push_back({markdown_text(row.label())});
    for (size_t i = 0; i < grid.columns.size(); ++i) {
      const std::string symbol = markdown_text(entry_symbol(overview.entry(row, i)));
      rows.back().push_back(
          row.cells[i] != nullptr && policy.fails(*row.cells[i]) ? "**" + symbol + "**" : symbol);
    }
  }
  std::string failing;
  size_t count = 0;
  for (const Record& record : records) {
    if (!policy.fails(record) || overview.is_stale(record)) continue;
    ++count;
    failing += fmt::format("- **{}**: {}. Expected {}; seen {}\n", name_of(record.verdict),
                           markdown_text(cell_title(record)), markdown_text(expected_text(record)),
                           markdown_text(seen_text(record)));
    if (const std::string relatives = relatives_text(record, families); !relatives.empty())
      failing += "  - But " + markdown_text(relatives) + '\n';
  }
  return fmt::format(
      "## curepro: {} of {} failing\n\n{}{}{}\nB reproduced, . clean, R regressed, F fixed, D "
      "different, X broken, ? inconclusive, "
      "\\- skipped, \\* stale, (b) and (.) only expected\n",
      count, plural(records.size(), "cell"), failing, failing.empty() ? "" : "\n",
      markdown_table(rows));
}

}  // namespace curepro
