#include "report/resource_table.hpp"

#include "judge/resources.hpp"
#include "model/json.hpp"
#include "report/table.hpp"

namespace curepro {
namespace {

using Values = std::vector<std::optional<double>>;

struct FigureRow {
  Strings cells;
  bool jumps = false;
};

FigureRow figure_row(Metric metric, const Values& values) {
  FigureRow row{{"  " + name_of(metric)}};
  std::optional<double> last;
  for (const std::optional<double>& value : values) {
    const bool jumps = value && last && is_jump(metric, *last, *value);
    row.jumps = row.jumps || jumps;
    std::string cell = value ? replace_all(figure_text(metric, *value), " bytes", "") : "-";
    if (jumps) cell += *value > *last ? "↑" : "↓";
    row.cells.push_back(replace_all(cell, " ", ""));
    if (value) last = value;
  }
  return row;
}

struct KernelBlock {
  std::string heading;
  std::vector<Strings> rows;
  bool jumps = false;
};

KernelBlock kernel_block(const KernelSeries& series) {
  const KernelFigures& named = last_of(series);
  KernelBlock block{fmt::format("{} for {}{}", shorten(named.name, 160), named.arch,
                                named.provisional ? ", before the device link" : "")};
  for (const Metric metric : kernel_metrics) {
    Values values;
    for (const KernelFigures* kernel : series)
      values.push_back(kernel != nullptr ? std::optional(kernel->figure(metric)) : std::nullopt);
    const FigureRow row = figure_row(metric, values);
    block.rows.push_back(row.cells);
    block.jumps = block.jumps || row.jumps;
  }
  return block;
}

}  // namespace

std::string resource_table(const std::vector<Sample>& samples) {
  std::vector<const Figures*> builds;
  Strings header{""};
  for (const Sample& sample : samples) {
    if (sample.figures() == nullptr) continue;
    builds.push_back(sample.figures());
    header.push_back(replace_all(sample.record.toolchain, "cuda-", ""));
  }
  if (builds.empty()) return "";
  std::vector<KernelBlock> blocks{{"The whole build"}};
  for (const Metric metric : build_metrics) {
    Values values;
    for (const Figures* figures : builds) values.emplace_back(figures->figure(metric));
    blocks[0].rows.push_back(figure_row(metric, values).cells);
  }
  for (const KernelSeries& series : match_kernels(builds)) blocks.push_back(kernel_block(series));
  std::stable_partition(blocks.begin() + 1, blocks.end(), std::mem_fn(&KernelBlock::jumps));

  // The headings are long, and would widen the first column.
  std::vector<Strings> rows{header};
  for (const KernelBlock& block : blocks) append(rows, block.rows);
  const Strings lines = lines_of(align_columns(rows));
  std::string text;
  for (size_t next = 1; const KernelBlock& block : blocks) {
    text += block.heading + '\n' + lines[0] + '\n';
    for (size_t i = 0; i < block.rows.size(); ++i) text += lines[next++] + '\n';
    text += '\n';
  }
  return printable(text + (blocks.size() == 1 ? "It has no kernel in machine code.\n"
                                              : "A kernel's sizes are bytes. An arrow marks a jump "
                                                "from the column before.\n"));
}

std::string resource_json(const std::vector<Sample>& samples) {
  std::string lines;
  for (const Sample& sample : samples) {
    Json line{{"compile_seconds", Json()},
              {"compile_memory", Json()},
              {"output_size", Json()},
              {"kernels", Json::array()}};
    if (const Figures* figures = sample.figures()) {
      line = *figures;
      line["compile_seconds"] = figures->figure(Metric::compile_seconds);
    }
    line["toolchain"] = sample.record.toolchain;
    line["nvcc"] = sample.record.version.nvcc;
    line["outcome"] = sample.outcome();
    line["text"] = sample.text();
    lines += to_text(line) + '\n';
  }
  return lines;
}

}  // namespace curepro
