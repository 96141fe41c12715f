#include "source/source_reader.hpp"

#include "compiler/cuda_folders.hpp"
#include "model/range.hpp"
#include "source/directives.hpp"
#include "source/macros.hpp"
#include "util/error.hpp"
#include "util/lists.hpp"

namespace curepro {
namespace {

std::string settings_of(const CudaCall& call, const VersionPoint& version) {
  return join(call.defines, "\n") + (version.nvcc ? version.nvcc->str() : "");
}

/// The lines that may be compiled.
std::vector<SourceLine> active_lines(const std::string& source, const CudaCall& call,
                                     const VersionPoint& version) {
  struct Branching {
    bool is_off;
    bool is_settled;  ///< an earlier branch is surely taken
  };
  std::optional<Macros> macros;
  const auto value_of = [&](const std::string& condition) -> std::optional<int64_t> {
    if (!macros) {
      macros.emplace();
      for (const std::string& define : call.defines) {
        const size_t equals = define.find('=');
        macros->define(
            define.substr(0, equals),
            {.body = tokens_of(equals == std::string::npos ? "1" : define.substr(equals + 1))});
      }
    }
    try {
      return macros->condition(condition).value(version);
    } catch (const Error&) {
      return std::nullopt;
    }
  };
  std::vector<Branching> open;
  std::vector<SourceLine> active;
  for (SourceLine& line : source_lines(source)) {
    if (line.directive == "if") open.push_back({false, false});
    if (!open.empty() && has(std::array{"if", "elif", "else"}, line.directive)) {
      const auto value = line.directive == "else" ? std::optional<int64_t>(1) : value_of(line.text);
      open.back() = {open.back().is_settled || value == 0,
                     open.back().is_settled || value.value_or(0) != 0};
    } else if (!open.empty() && line.directive == "endif") {
      open.pop_back();
    } else if (!any_of(open, std::mem_fn(&Branching::is_off))) {
      active.push_back(std::move(line));
    }
  }
  return active;
}

}  // namespace

SourceReader::Text* SourceReader::text_of(const fs::path& file, const CudaCall& call,
                                          const VersionPoint& version) {
  const auto [entry, is_new] =
      texts_.try_emplace({file.native(), std::hash<std::string>()(settings_of(call, version))});
  if (is_new && is_file(file)) {
    try {
      const std::string source = with_plain_spacing(read_file(file, 16 * MiB));
      if (has(source, '\0')) return nullptr;
      Text& text = entry->second.emplace(Text{file});
      for (const SourceLine& line : active_lines(source, call, version)) {
        text.code += (line.directive.empty() ? "" : "#" + line.directive + " ") + line.text + '\n';
        if (line.directive == "include" && line.text.size() > 2)
          text.includes.push_back(line.text.substr(1, line.text.size() - 2));
      }
    } catch (const Error&) {
      entry->second.reset();
    }
  }
  return entry->second ? &*entry->second : nullptr;
}

const std::vector<SourceReader::Text*>& SourceReader::texts_of(const CudaCall& call,
                                                               const VersionPoint& version) {
  const std::string key =
      call.source.string() + join(call.flags, "\n") + settings_of(call, version);
  if (std::exchange(last_call_, key) == key) return last_texts_;
  Paths folders = call.include_folders;
  std::erase_if(folders, [](const fs::path& folder) {
    return is_system_path(folder) || holds_cuda_headers(folder);
  });
  folders.emplace(folders.begin());
  last_texts_.clear();
  std::set<Text*> seen{nullptr};
  const auto add = [&](const fs::path& file) {
    if (Text* text = text_of(file, call, version); seen.insert(text).second)
      last_texts_.push_back(text);
  };
  add(call.source);
  for (size_t next = 0; next < last_texts_.size();) {  // the list grows on the way
    const Text& text = *last_texts_[next++];
    folders[0] = text.file.parent_path();
    for (const std::string& name : text.includes) {
      // A project's own copy of CCCL has every pattern that is about CCCL.
      if (name.starts_with("thrust/") || name.starts_with("cub/") || name.starts_with("cuda/std/"))
        continue;
      const fs::path* folder = first_where(folders, [&](const fs::path& place) {
        const auto [known, is_new] = present_.try_emplace(place.native() + '/' + name);
        if (is_new) known->second = is_file(known->first);
        return known->second;
      });
      if (folder != nullptr) add((*folder / name).lexically_normal());
    }
  }
  return last_texts_;
}

bool SourceReader::can_read(const CudaCall& call, const VersionPoint& version) {
  return text_of(call.source, call, version) != nullptr;
}

std::string SourceReader::find(const Pattern& pattern, const CudaCall& call,
                               const VersionPoint& version) {
  for (Text* text : texts_of(call, version)) {
    const auto [match, is_new] = text->matches.try_emplace(pattern.source());
    if (is_new && pattern.found_in(text->code))
      match->second = fmt::format(
          "{}: {}", text->file.filename().string(),
          shorten(replace_all(trim(pattern.groups(text->code)->front()), "\n", " "), 120));
    if (!match->second.empty()) return match->second;
  }
  return "";
}

}  // namespace curepro
