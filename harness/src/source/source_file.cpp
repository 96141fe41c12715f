#include "source/source_file.hpp"

#include <fmt/format.h>

#include "source/entry_point.hpp"
#include "source/includes.hpp"
#include "util/lists.hpp"

namespace curepro {
namespace {

SourceLines with_code_joined(SourceLines lines) {
  SourceLines joined;
  for (SourceLine& line : lines) {
    if (line.directive.empty() && !joined.empty() && joined.back().directive.empty()) {
      joined.back().text.append("\n").append(line.text);
    } else {
      joined.push_back(std::move(line));
    }
  }
  return joined;
}

}  // namespace

SourceFile::SourceFile(const fs::path& path)
    : path_(path), lines_(with_code_joined(source_lines(read_source(path)))), branches_(lines_) {
  for (size_t i = 1; i < branches_.size(); ++i) {
    for (const std::string_view token : token_views(lines_[branches_[i].start].text)) {
      if (is_name(token)) tested_.emplace(token);
    }
  }
}

// So that a -D which differs in each call costs nothing in the headers that do not test it.
CompileSetting SourceFile::relevant_part(const CompileSetting& setting) const {
  CompileSetting part{{}, setting.version, setting.is_nvcc};
  for (const auto& [name, macro] : setting.macros) {
    if (!tested_.contains(name)) continue;
    const auto is_macro = [&](const std::string& token) { return setting.macros.contains(token); };
    if (any_of(macro.body, is_macro)) return setting;
    part.macros.emplace(name, macro);
  }
  return part;
}

SourceFile::View& SourceFile::view(const CompileSetting& setting) {
  CompileSetting part = relevant_part(setting);
  if (last_view_ != nullptr && part == last_setting_) return *last_view_;
  Macros macros;
  for (const auto& [name, macro] : part.macros) macros.define(name, macro);
  const Facts facts = Facts(part.version)
                          .with(Fact::is_nvcc, {part.is_nvcc ? 1 : 0, 1})
                          .with(Fact::uses_cuda, {0, 1});
  const std::vector<Truth> taken = branches_taken(
      lines_, branches_, [&](const std::string& text) { return macros.truth(text, facts); });
  if (!views_.contains(taken)) views_.emplace(taken, make_view(taken));
  last_setting_ = std::move(part);
  last_view_ = &views_.at(taken);
  return *last_view_;
}

SourceFile::View SourceFile::make_view(std::vector<Truth> taken) const {
  View view{std::move(taken)};
  for (size_t i = 0; i < lines_.size(); ++i) {
    const SourceLine& line = lines_[i];
    const Truth is_compiled = view.taken[branches_.of_line(i)];
    if (is_compiled == Truth::no) continue;
    if (is_include(line)) {
      view.includes.push_back(line);
      if (is_compiled == Truth::unknown) view.doubtful_includes.insert(line.number);
    } else if (line.directive == "define" || line.directive == "undef") {
      const auto [name, macro] = parse_define(line.text);
      view.changed_macros.insert(name);
      if (header_name_in(join(macro.body, ""))) view.includes.push_back(line);
    }
  }
  return view;
}

const std::string& SourceFile::find(const Pattern& pattern, View& view) const {
  const auto [match, is_new] = view.matches.try_emplace(pattern.source());
  if (!is_new) return match->second;
  std::string code;
  for (size_t i = 0; i < lines_.size(); ++i) {
    const SourceLine& line = lines_[i];
    if (view.taken[branches_.of_line(i)] == Truth::no || is_conditional_directive(line.directive))
      continue;
    if (!line.directive.empty()) code.append("#").append(line.directive).append(" ");
    code.append(line.text).append("\n");
  }
  if (const auto groups = pattern.found_in(code) ? pattern.groups(code) : std::nullopt)
    match->second = fmt::format("{}: {}", path_.filename().native(),
                                shorten(replace_all(trim(groups->front()), "\n", " "), 120));
  return match->second;
}

bool SourceFile::has_main(const View& view) const {
  const auto names_it = [](const SourceLine& line) { return contains(line.text, "main"); };
  return any_of(lines_, names_it) && defines_main(lines_, branches_, view.taken);
}

}  // namespace curepro
