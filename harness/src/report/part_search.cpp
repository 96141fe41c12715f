#include "report/part_search.hpp"

#include "judge/search.hpp"
#include "model/json.hpp"
#include "model/part.hpp"
#include "report/markdown.hpp"
#include "toolchain/releases.hpp"

namespace curepro {
namespace {

std::string releases_at(const Stop& stop) { return join(releases_with(stop.version.nvcc), "/"); }

std::string part_change_text(const PartSearch& search, const Transition& transition) {
  const Stop& from = search.history[transition.from];
  const Stop& to = search.history[transition.to];
  if (transition.blame.empty())
    return fmt::format("These parts do not narrow down the change before CUDA {}: {}.",
                       releases_at(to), transition.blame_note);
  const bool breaks = to.evidence->finding == Finding::bug;
  const Strings untested = untested_between(search.history, transition.from, transition.to);
  return fmt::format(
      "In {}, the bug {} {} CUDA {}; the last {} one is that of {}.{}", part_title(search.part),
      breaks ? "comes" : "goes", untested.empty() ? "with" : "at the latest with", releases_at(to),
      breaks ? "correct" : "bad", releases_at(from),
      untested.empty() ? "" : " Untested between them: " + join(untested, ", ") + ".");
}

std::string part_result_text(const Evidence& evidence) {
  return evidence.finding == Finding::unknown ? "proves nothing: " + shorten(evidence.text, 160)
                                              : name_of(evidence.finding);
}

}  // namespace

std::string parts_markdown(const PartSearches& searches) {
  std::string text;
  for (const PartSearch& search : searches) {
    text += fmt::format(
        "\n### With {0} alone\n\nFor these releases, only {0} was tried, in the toolkit of "
        "another. "
        "That says nothing of their other parts.\n\n",
        part_title(search.part));
    std::vector<Strings> rows{{"release", "part", "in", "result"}};
    for (const auto& [index, carrier] : search.carriers) {
      const Stop& stop = search.history[index];
      rows.push_back({releases_at(stop), stop.toolchain, carrier,
                      markdown_text(part_result_text(*stop.evidence))});
    }
    text += markdown_table(rows) + (search.transitions.empty() ? "" : "\n");
    for (const Transition& transition : search.transitions)
      text += "- " + markdown_text(part_change_text(search, transition)) + '\n';
  }
  return text;
}

Json parts_json(const PartSearches& searches, const Transition& whole) {
  Json changes = Json::array();
  for (const PartSearch& search : searches) {
    for (const Transition& transition : search.transitions) {
      if (transition.blame.empty() || transition.from < whole.from || transition.to > whole.to)
        continue;
      const Stop& from = search.history[transition.from];
      const Stop& to = search.history[transition.to];
      changes.push_back(
          {{"part", search.part},
           {"from", from.version.nvcc},
           {"to", to.version.nvcc},
           {"from_toolchain", from.toolchain},
           {"to_toolchain", to.toolchain},
           {"becomes", to.evidence->finding},
           {"untested", untested_between(search.history, transition.from, transition.to)}});
    }
  }
  return changes;
}

std::string parts_summary(const PartSearches& searches) {
  std::string text;
  for (const PartSearch& search : searches) {
    for (const auto& [index, carrier] : search.carriers) {
      const Stop& stop = search.history[index];
      text += fmt::format("\n  {} alone, in {}: {}", stop.toolchain, carrier,
                          part_result_text(*stop.evidence));
    }
    for (const Transition& transition : search.transitions)
      text += "\n  " + part_change_text(search, transition);
  }
  return text;
}

}  // namespace curepro
