#include "source/source_reader.hpp"

#include "compiler/cuda_folders.hpp"
#include "util/error.hpp"
#include "util/lists.hpp"

namespace curepro {
namespace {

/// Under the name that an #include of it would give, so that it is read once.
fs::path known_name_of(const fs::path& source) {
  const fs::path found = HeaderFinder::on_disk(source);
  return found.empty() ? source : found;
}

}  // namespace

std::string SourceReader::find(const Pattern& pattern, const CudaCall& call,
                               const VersionPoint& version) {
  turn_to(call, version);
  for (const auto& [file, view] : reached_) {
    if (const std::string& match = file->find(pattern, *view); !match.empty()) return match;
  }
  return "";
}

const std::vector<Unread>& SourceReader::unread(const CudaCall& call, const VersionPoint& version) {
  turn_to(call, version);
  return unread_;
}

Paths SourceReader::files_of(const CudaCall& call, const VersionPoint& version) {
  turn_to(call, version);
  Paths files;
  for (const Reached& one : reached_) files.push_back(one.file->path());
  return files;
}

bool SourceReader::has_main(const CudaCall& call, const VersionPoint& version) {
  // Any other name may come from a library's header, which is not read.
  static const Pattern is_switch("(?i)main|stand_?alone|test|demo|example|bench");
  turn_to(call, version);
  return any_of(reached_, [&](const Reached& one) {
    if (!one.file->has_main(*one.view)) return false;
    if (!call.settings->unread_files.empty()) return true;
    CompileSetting setting = setting_;
    for (const std::string& name : one.file->tested()) {
      if (is_switch.found_in(name) && !is_changed_in_source(name))
        setting.macros.try_emplace(name, Macro::undefined());
    }
    return one.file->has_main(one.file->view(setting));
  });
}

void SourceReader::turn_to(const CudaCall& call, const VersionPoint& version) {
  if (call_ && call_->source == call.source && call_->settings == call.settings &&
      setting_.version == version)
    return;
  call_ = call;
  choose_places(*call.settings);
  const bool is_nvcc =
      call.settings->compiler == CallCompiler::nvcc && call.language == SourceLanguage::cuda;
  setting_ = {{}, version, is_nvcc};
  for (const MacroFlag& flag : call.settings->macros) {
    const auto [name, macro] = parse_define(flag.name + " " + flag.value.value_or(""));
    setting_.macros[name] = flag.value ? macro : Macro::undefined();
  }
  // What a flag gives a macro does not hold all the way through if a source defines it anew.
  do {
    walk();
  } while (std::erase_if(setting_.macros,
                         [&](const auto& macro) { return is_changed_in_source(macro.first); }) > 0);
}

bool SourceReader::is_changed_in_source(const std::string& macro) const {
  return any_of(reached_,
                [&](const Reached& one) { return one.view->changed_macros.contains(macro); });
}

void SourceReader::choose_places(const CallSettings& settings) {
  if (places_ && places_->quote_folders == settings.quote_folders &&
      places_->folders == settings.include_folders)
    return;
  Paths own;
  Paths foreign{"/usr/local/include", "/usr/include"};
  for (const fs::path& folder : settings.include_folders) {
    if (is_system_path(folder) || holds_cuda_headers(folder)) {
      foreign.push_back(folder);
    } else {
      own.push_back(folder);
    }
  }
  places_ = {settings.quote_folders, settings.include_folders,
             HeaderFinder(settings.quote_folders, own), HeaderFinder({}, foreign),
             !all_of(own, is_folder)};
}

void SourceReader::walk() {
  reached_.clear();
  entered_.clear();
  unread_.clear();
  header_macros_.clear();
  for (const auto& [name, macro] : setting_.macros) {
    if (const auto header = header_name_in(join(macro.body, ""))) header_macros_[name] = {*header};
  }
  const CallSettings& settings = *call_->settings;
  for (const std::string& file : settings.unread_files)
    unread_.push_back({settings.folder / file, "this options file could not be read"});
  const IncludeWalk through{.enter = [&](const fs::path& file) { return enter(file); },
                            .visit =
                                [&](const fs::path& file, const SourceLine& line) {
                                  const bool is_sure =
                                      !entered_.at(file)->doubtful_includes.contains(line.number);
                                  return headers_at(file, line, is_sure);
                                }};
  for (const std::string& name : settings.forced_includes) {
    for (const fs::path& file : header_for({name}, settings.folder / "-include", true))
      through.start_at(file);
  }
  through.start_at(known_name_of(call_->source));
}

const SourceLines* SourceReader::enter(const fs::path& file) {
  if (!entered_.try_emplace(file, nullptr).second) return nullptr;
  if (!refusals_.contains(file)) {
    try {
      SourceFile& source = files_.try_emplace(file, file).first->second;
      reached_.push_back({&source, &source.view(setting_)});
      entered_[file] = reached_.back().view;
      return &reached_.back().view->includes;
    } catch (const Error& error) {
      refusals_[file] = error.what();
    }
  }
  unread_.push_back({file, refusals_[file]});
  return nullptr;
}

// A header that is missing where it may not be needed is taken to be for another platform.
Paths SourceReader::headers_at(const fs::path& file, const SourceLine& line, bool is_sure) {
  if (!is_include(line)) {
    const auto [name, macro] = parse_define(line.text);
    if (auto header = header_name_in(join(macro.body, ""))) header_macros_[name].push_back(*header);
    return {};
  }
  if (const auto header = header_name_in(line)) return header_for(*header, file, is_sure);
  const auto named = header_macros_.find(line.text);
  if (named == header_macros_.end()) {
    if (is_sure || !is_name(line.text) || is_changed_in_source(line.text))
      unread_.push_back({file, fmt::format("#include {} cannot be followed without a compiler",
                                           shorten(line.text, 120))});
    return {};
  }
  Paths headers;
  for (const HeaderName& header : named->second)
    append(headers, header_for(header, file, is_sure && named->second.size() == 1));
  return headers;
}

Paths SourceReader::header_for(const HeaderName& header, const fs::path& from, bool is_sure) {
  // A project's own copy of CCCL has every pattern that is about CCCL.
  const std::string& name = header.name;
  if (name.starts_with("thrust/") || name.starts_with("cub/") || name.starts_with("cuda/std/"))
    return {};
  if (const fs::path& found = places_->own.find(header, from); !found.empty()) return {found};
  // One in angle brackets is a library's, unless a folder that could have it is not there.
  const bool is_missed = is_sure && (header.is_quoted || places_->lacks_folder) &&
                         !is_standard_header(name) && !is_toolkit_header(name) &&
                         places_->foreign.find({name, false}, from).empty();
  if (is_missed)
    unread_.push_back({is_file(from) ? from : call_->source,
                       fmt::format("it includes {}, which is not there", shorten(name, 120))});
  return {};
}

}  // namespace curepro
