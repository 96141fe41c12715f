#include "workflow/hunt/hunt_report.hpp"

#include "results/output_file.hpp"

namespace curepro {

void HuntReport::add_gap(std::string what, std::string why) {
  constexpr size_t most_kept = 200;
  if (++gap_count <= most_kept) gaps.push_back({std::move(what), std::move(why)});
}

void HuntReport::add(const Tally& tally) {
  Tally* sum = first_where(tallies, [&](const Tally& other) {
    return other.toolchain == tally.toolchain && other.arch == tally.arch && other.gpu == tally.gpu;
  });
  if (sum == nullptr) return tallies.push_back(tally);
  for (const auto count : {&Tally::cpp, &Tally::ptx, &Tally::wrong, &Tally::unbuilt,
                           &Tally::untried, &Tally::looping, &Tally::statements})
    sum->*count += tally.*count;
  for (const auto time : {&Tally::cicc_seconds, &Tally::ptxas_seconds}) sum->*time += tally.*time;
}

void HuntReport::add(const HuntReport& other) {
  for (const Tally& tally : other.tallies) add(tally);
  for (const auto& [name, count] : other.features) features[name] += count;
  for (const HuntFinding& finding : other.findings) merge_finding(findings, finding);
  for (const auto& [what, why] : other.gaps) add_gap(what, why);
  if (unshrunk == 0) unshrunk_replay = other.unshrunk_replay;
  unshrunk += other.unshrunk;
  gap_count += other.gap_count - other.gaps.size();
}

Coverage HuntReport::coverage() const {
  Coverage coverage("kernel");
  for (const Tally& tally : tallies) {
    coverage.passes(tally.kernels() - tally.wrong - tally.unbuilt);
    coverage.accepted(tally.untried + tally.looping);
    if (tally.kernels() == 0) coverage.left_out(tally.toolchain, "no kernel was tried with it");
  }
  for (const HuntFinding& finding : findings) {
    if (finding.known.empty()) {
      coverage.fails(finding.hits);
    } else {
      coverage.passes(finding.hits);
    }
  }
  for (const auto& [what, why] : gaps) coverage.left_out(what, why);
  if (unshrunk > 0) coverage.left_out(unshrunk_replay, "it was not shrunk");
  return coverage;
}

void write_cases(const fs::path& folder, HuntFindings& findings) {
  for (HuntFinding& finding : findings) {
    Files files;
    for (const auto& [name, content] : finding.files) files[name] = {content};
    const auto has_it = [&](const fs::path& place) {
      return all_of(files, [&](auto& file) {
        return is_file(place / file.first) && read_file(place / file.first) == file.second.content;
      });
    };
    const fs::path place =
        folder / unused_name(finding.name, [&](const std::string& name) {
          return fs::exists(fs::symlink_status(folder / name)) && !has_it(folder / name);
        });
    if (!has_it(place)) OutputFolder(place).write(files);
    finding.folder = place;
  }
}

}  // namespace curepro
